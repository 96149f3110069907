from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.models import Q

from annotate.base.staging import Staged
from annotate.codebook.models import Answer, Version
from annotate.corpus.models import Sample, Unit
from annotate.projects.models import Member, Project


class Round(Staged):
    project = models.ForeignKey(Project, models.PROTECT, related_name="rounds")
    name = models.CharField(max_length=120)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    sample = models.ForeignKey(Sample, models.PROTECT, null=True, related_name="rounds")
    coders_per_unit = models.IntegerField()
    n_units = models.IntegerField()
    n_assignments = models.IntegerField()  # that are needed: neither withdrawn nor lapsed
    shown_columns = models.JSONField(default=dict)  # name → key of the metadata that coders see
    file_name = models.TextField(default="")  # of imported labels
    digest = models.CharField(max_length=64, default="")
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_round_a_name")]

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        submissions = Submission.objects.filter(assignment__round=self)
        return [self.labels.all(), submissions, self.assignments.all(), self.seats.all()]


class Seat(models.Model):
    """Where one person stands in one round."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="seats", db_index=False)
    coder = models.ForeignKey(Member, models.PROTECT, related_name="seats")
    # No free assignment up to this position is open to them, so a claim starts here.
    cursor = models.IntegerField(default=0)
    lease_expires_at = models.DateTimeField(null=True)  # of all that they hold; None: never coded
    n_done = models.IntegerField(default=0)
    unblinded_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "coder"], name="one_seat_a_coder")]


class Assignment(models.Model):
    """One judgement that a round needs. Once claimed, it is that coder's for good."""

    class State(models.TextChoices):
        FREE = "free"
        HELD = "held"
        DONE = "done"
        WITHDRAWN = "withdrawn"  # its unit is excluded from the corpus
        LAPSED = "lapsed"  # its lease ran out, and its slot went to a new assignment

    class Purpose(models.TextChoices):
        PLANNED = "planned"
        TIE_BREAK = "tie-break"
        TRAINING = "training"
        CHECK = "check"
        RETEST = "retest"

    round = models.ForeignKey(Round, models.PROTECT, related_name="assignments", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+", db_index=False)
    slot = models.IntegerField(null=True)  # 1 to k
    position = models.IntegerField()  # of the unit in the round's order, from 1
    purpose = models.CharField(max_length=10, choices=Purpose, db_default=Purpose.PLANNED.value)
    state = models.CharField(max_length=10, choices=State, db_default=State.FREE.value)
    coder = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["round", "state", "coder", "position"], name="the_queue")]
        constraints = [
            models.UniqueConstraint(fields=["unit", "round", "slot"], name="one_assignment_a_slot"),
            models.UniqueConstraint(
                fields=["round", "coder", "unit"],
                condition=Q(coder__isnull=False, slot__isnull=False),
                name="one_slot_a_coder",
            ),
        ]


class Submission(models.Model):
    """What a coder sent. It is never changed or deleted."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="submissions")
    key = models.UUIDField(unique=True, null=True)  # from the client; none if imported
    revises = models.UUIDField(null=True)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    frozen_out = models.BooleanField(db_default=False)  # it came after the coder's answers froze
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField()


class Label(Answer):
    """A submission's answer to one question. Its flags say whether it is the one that counts."""

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="labels")
    # Repeated from the assignment, so that a million labels are read without a join.
    round = models.ForeignKey(Round, models.PROTECT, related_name="labels", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+")
    coder = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    for_reliability = models.BooleanField()
    for_gold = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["round", "question"], name="labels_of_a_question")]
