from collections.abc import Sequence
from typing import Any

from django.db import models

from annotate.base.staging import Staged
from annotate.codebook.models import Answer, Question, Version
from annotate.coding.models import Round
from annotate.corpus.models import Unit
from annotate.projects.models import Project


class Rule(models.TextChoices):
    MAJORITY = "majority"
    IMPORTED = "imported"


class Decision(models.TextChoices):
    UNANIMOUS = "unanimous", "Unanimous"
    MAJORITY = "majority", "Majority"
    SINGLE = "single coder", "Single coder"
    IMPORTED = "imported", "Imported"
    TIE = "tie", "Unresolved: a tie"
    TOO_FEW = "too few votes", "Unresolved: too few votes"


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
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_release_a_number")
        ]

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        return [self.labels.all()]


class GoldLabel(Answer):
    """An unresolved unit has a row too, with no category."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="labels", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+")
    decision = models.CharField(max_length=20, choices=Decision)
    votes = models.JSONField()  # [member id, category id] for each, as they stood at the time

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "question", "unit"], name="one_gold_a_unit")
        ]
