from collections.abc import Sequence
from typing import Any

from django.db import models

from annotate.base.staging import Staged
from annotate.codebook.models import Answer, Question, Version
from annotate.coding.models import Round
from annotate.corpus.models import Unit
from annotate.projects.models import Member, Project


class Rule(models.TextChoices):
    MAJORITY = "majority", "Majority: the one answer with most votes"
    UNANIMOUS = "unanimous", "Unanimous: only where all coders agree"
    MEDIAN = "median", "Median, for scales"
    MEAN = "mean", "Mean, for scales"
    DAWID_SKENE = "dawid-skene", "Dawid-Skene: weighs each coder by their estimated errors"
    IMPORTED = "imported"


class Decision(models.TextChoices):
    UNANIMOUS = "unanimous", "Unanimous"
    MAJORITY = "majority", "Majority"
    MEDIAN = "median", "Median"
    MEAN = "mean", "Mean"
    DAWID_SKENE = "dawid-skene", "Dawid-Skene"
    SINGLE = "single coder", "Single coder"
    ADJUDICATED = "adjudicated", "Adjudicated"
    IMPORTED = "imported", "Imported"
    TIE = "tie", "Unresolved: a tie"
    DISPUTED = "not unanimous", "Unresolved: not unanimous"
    TOO_FEW = "too few votes", "Unresolved: too few votes"
    WAITING = "awaits earlier question", "Unresolved: so is the question that it depends on"
    AMBIGUOUS = "ambiguous", "Adjudicated as ambiguous"
    NOT_ASKED = "not asked", "Not asked, given the gold of an earlier question"


CONTESTED = (Decision.TIE, Decision.DISPUTED, Decision.AMBIGUOUS)  # known by their votes alone
UNRESOLVED = (*CONTESTED, Decision.TOO_FEW, Decision.WAITING)


class Release(Staged):
    """A numbered set of reference labels. It never changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    number = models.IntegerField()
    rule = models.CharField(max_length=20, choices=Rule)
    min_votes = models.IntegerField(default=1)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    questions = models.ManyToManyField(Question, related_name="releases")
    rounds = models.ManyToManyField(Round, related_name="releases")
    file_name = models.TextField(default="")
    digest = models.CharField(max_length=64, default="")  # recognises a repeated import
    content_hash = models.CharField(max_length=64)  # SHA-256 of its JSON Lines export
    report = models.JSONField(default=dict)  # by question code: counts and reliability

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_release_a_number")
        ]

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        return [self.labels.all()]


class GoldLabel(Answer):
    """An unresolved unit has a row too, with no answer."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="labels", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+")
    decision = models.CharField(max_length=30, choices=Decision)
    votes = models.JSONField()  # [member id, answer] for each, as they stood at the time
    probability = models.FloatField(null=True)  # of inclusion
    posterior = models.FloatField(null=True)  # of its label, under Dawid-Skene

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "question", "unit"], name="one_gold_a_unit")
        ]


class Verdict(models.Model):
    """An adjudicator's decision. A later one on the same unit and question replaces it."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="verdicts")
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+")
    answer = models.JSONField(null=True)  # none: the unit is truly ambiguous
    comment = models.TextField(default="")
    adjudicator = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class Claim(models.Model):
    """Keeps a unit for one adjudicator."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="claims", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+", db_index=False)
    adjudicator = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    expires_at = models.DateTimeField()
    is_put_off = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "unit"], name="one_claim_a_unit")
        ]
