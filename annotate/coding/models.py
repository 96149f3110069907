from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Q

from annotate.base.staging import Staged
from annotate.codebook.models import Answer, Category, Version
from annotate.codebook.values import as_cell, from_json
from annotate.corpus.models import Sample, Unit
from annotate.projects.models import Member, Project


class KnownUnit(models.Model):
    """A text with its right answers, for training and checks. It is a copy, outside the corpus."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="known_units")
    set_name = models.CharField(max_length=120)
    key = models.CharField(max_length=250)
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, related_name="known_copies")
    is_example = models.BooleanField(default=False)  # every coder can read it in the codebook
    text = models.TextField()
    before = models.TextField(default="")
    after = models.TextField(default="")
    metadata = models.JSONField(default=dict)  # keyed as a unit's
    answers = models.JSONField()  # by question code
    explanation = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "set_name", "key"], name="once_in_a_set")
        ]

    @property
    def cells(self) -> dict[str, str]:
        return {code: as_cell(from_json(answer)) for code, answer in self.answers.items()}


class Round(Staged):
    project = models.ForeignKey(Project, models.PROTECT, related_name="rounds")
    name = models.CharField(max_length=120)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    sample = models.ForeignKey(Sample, models.PROTECT, null=True, related_name="rounds")
    shown_columns = models.JSONField(default=dict)  # name → key of the metadata that coders see
    file_name = models.TextField(default="")  # of imported labels
    digest = models.CharField(max_length=64, default="")

    coders_per_unit = models.IntegerField()
    reliability_units = models.IntegerField(null=True)  # so many get k coders, and the rest one
    balanced = models.BooleanField(default=False)
    by_document = models.BooleanField(default=False)
    tie_break = models.BooleanField(default=False)
    recodes = models.ForeignKey(Category, models.PROTECT, null=True, related_name="+")

    is_training = models.BooleanField(default=False)
    pass_mark = models.IntegerField(default=0)  # of a training round, in percent
    training = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")  # to pass
    known_set = models.CharField(max_length=120, default="")
    known_ids = models.JSONField(default=list)  # its training units, or its checks
    check_every = models.IntegerField(default=0)  # one unit in so many; 0 for none
    retest_every = models.IntegerField(default=0)
    completion_code = models.CharField(max_length=100, default="")  # for crowd workers

    n_units = models.IntegerField()
    n_assignments = models.IntegerField()  # that have a slot and are not withdrawn
    n_tie_breaks = models.IntegerField(default=0)  # among them
    n_reoffered = models.IntegerField(default=0)  # numbers the positions of the late lane
    paused = models.BooleanField(default=False)
    in_discussion = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_round_a_name")]

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def first_ticket(self) -> int:
        """None of its tickets is lower, even if the clock was put back by some hours."""
        return int((self.created_at - timedelta(days=1)).timestamp() * 1e6)

    @property
    def state(self) -> str:
        return "closed" if not self.is_open else "paused" if self.paused else "open"

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        submissions = Submission.objects.filter(assignment__round=self)
        of_coders = [self.notes.all(), self.labels.all(), submissions]
        return [*of_coders, self.assignments.all(), self.seats.all()]


class Seat(models.Model):
    """Where one person stands in one round."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="seats", db_index=False)
    coder = models.ForeignKey(Member, models.PROTECT, related_name="seats")
    # No free assignment up to these is open to them, so a claim starts there.
    cursor = models.IntegerField(default=0)
    late_cursor = models.IntegerField(default=0)
    lease_expires_at = models.DateTimeField(null=True)  # of all that they hold; None: never coded
    n_done = models.IntegerField(default=0)
    n_extra = models.IntegerField(default=0)  # training units, checks and retests done
    n_served = models.IntegerField(default=0)
    last_ticket = models.BigIntegerField(default=0)
    share = models.IntegerField(null=True)  # in a balanced plan; None for someone outside it
    cap = models.IntegerField(null=True)
    is_admitted = models.BooleanField(default=False)  # past the round's training
    has_left = models.BooleanField(default=False)
    unblinded_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "coder"], name="one_seat_a_coder")]


class Assignment(models.Model):
    """One judgement that a round needs. Once claimed, it is that coder's for good."""

    class State(models.TextChoices):
        FREE = "free"  # if it has a coder, it is kept for them
        HELD = "held"
        DONE = "done"
        WITHDRAWN = "withdrawn"  # its unit is excluded from the corpus
        LAPSED = "lapsed"  # it was taken back, and its slot went to a new assignment
        SKIPPED = "skipped"  # likewise, at the coder's wish

    UNANSWERED = (State.HELD, State.WITHDRAWN)
    TAKEN_BACK = (State.LAPSED, State.SKIPPED)

    class Purpose(models.TextChoices):
        PLANNED = "planned"
        TIE_BREAK = "tie-break"
        TRAINING = "training"
        CHECK = "check"
        RETEST = "retest"

    round = models.ForeignKey(Round, models.PROTECT, related_name="assignments", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, related_name="+", db_index=False)
    known = models.ForeignKey(
        KnownUnit, models.PROTECT, null=True, related_name="+", db_index=False
    )
    slot = models.IntegerField(null=True)  # 1 to k, and 0 for a tie-break. Only these get labels
    position = models.IntegerField()  # in the round's order, from 1; below 0 in the late lane
    is_single = models.BooleanField(db_default=False)  # outside the reliability subset
    purpose = models.CharField(max_length=10, choices=Purpose, db_default=Purpose.PLANNED.value)
    state = models.CharField(max_length=10, choices=State, db_default=State.FREE.value)
    coder = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    # The id that its coder knows: the time of the claim in microseconds. The row's own id would
    # give a check away, and could be used again after a backup is restored.
    ticket = models.BigIntegerField(null=True)
    is_correct = models.BooleanField(null=True)  # of a training unit or a check
    milliseconds = models.BigIntegerField(null=True)  # of its first answer

    class Meta:
        indexes = [
            # With the time, so that the monitor reads that from the index alone.
            models.Index(
                fields=["round", "state", "coder", "position", "milliseconds"], name="the_queue"
            ),
            models.Index(
                fields=["coder", "known"], condition=Q(known__isnull=False), name="known_to_a_coder"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["unit", "round", "slot"], name="one_assignment_a_slot"),
            models.UniqueConstraint(
                fields=["round", "coder", "unit"],
                condition=Q(coder__isnull=False, slot__isnull=False),
                name="one_slot_a_coder",
            ),
            models.UniqueConstraint(
                fields=["coder", "ticket"], condition=Q(ticket__isnull=False), name="one_a_ticket"
            ),
        ]

    @property
    def gets_labels(self) -> bool:
        return self.purpose in (self.Purpose.PLANNED, self.Purpose.TIE_BREAK)


class Submission(models.Model):
    """What a coder sent. It is never changed or deleted."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="submissions")
    key = models.UUIDField(unique=True, null=True)  # from the client; none if imported
    revises = models.UUIDField(null=True)
    answers = models.JSONField(null=True)  # by question code; none if imported
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    frozen_out = models.BooleanField(db_default=False)  # it is not blind, or came after closing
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


class Note(models.Model):
    """What someone wrote about a unit."""

    class Kind(models.TextChoices):
        SKIP = "skip"
        FLAG = "flag"
        DISCUSSION = "discussion"

    round = models.ForeignKey(Round, models.PROTECT, related_name="notes")
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, related_name="+")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="+")
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.UUIDField(unique=True, null=True)  # from the client
    text = models.TextField()
    is_handled = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
