from collections.abc import Sequence
from typing import Any

from django.db import models

from annotate.base.staging import Staged
from annotate.codebook.models import Answer, Question
from annotate.corpus.models import Unit
from annotate.projects.models import Project

IMPORTED = "imported"


class Method(models.Model):
    """A named way to answer one question. It shows once it has a run."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="methods")
    name = models.CharField(max_length=100)
    # The splits in which someone has listed its errors, and so could tune it to them.
    listed_splits = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "name"], name="one_method_a_name")
        ]


class Run(Staged):
    """One execution of a method. Its newest run speaks for a method."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="runs")
    method = models.ForeignKey(Method, models.PROTECT, related_name="runs")
    kind = models.CharField(max_length=20)  # IMPORTED, or one of the kinds that run here
    on = models.CharField(max_length=140, default="")  # the corpus, the gold or a sample
    settings = models.JSONField()  # all that is needed to repeat it
    seen_splits = models.JSONField(default=list)  # whose gold it could have learnt from
    seen_units = models.JSONField(default=list)  # outside those splits, such as a codebook example
    details = models.JSONField(default=dict)  # what it learnt or used
    n_predictions = models.IntegerField()
    n_answered = models.IntegerField()
    is_removed = models.BooleanField(default=False)

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        return [self.predictions.all()]


class Prediction(Answer):
    class Status(models.TextChoices):
        OK = "ok"
        EMPTY = "empty"
        UNPARSABLE = "unparsable"
        NO_MATCH = "no match"
        TIE = "tie"
        REFUSED = "refused"
        CUT_OFF = "cut off"
        TOO_LONG = "too long"
        FAILED = "failed"

    run = models.ForeignKey(Run, models.PROTECT, related_name="predictions", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+")
    status = models.CharField(max_length=20, choices=Status)
    score = models.FloatField(null=True)  # one figure, such as a net tone
    scores = models.JSONField(null=True)  # by category code
    raw = models.TextField(db_default="")  # a reply, or a label that was no category

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "unit"], name="one_prediction_a_unit")
        ]


class Reply(models.Model):
    """What an LLM answered to one request. It is kept so that no request is paid for twice."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="replies", db_index=False)
    request_hash = models.CharField(max_length=64)
    content = models.JSONField()
    created_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "request_hash"], name="one_reply_a_request")
        ]
