from collections.abc import Sequence
from typing import Any

from django.db import models

from annotate.base.staging import Staged
from annotate.projects.models import Project


class Cut(models.TextChoices):
    NONE = "", "Keep each row whole"
    SENTENCES = "sentences", "Split into sentences"
    PARAGRAPHS = "paragraphs", "Split into paragraphs"


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


class Batch(Staged):
    """One import of units."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="batches")
    file_name = models.TextField()
    cut = models.CharField(max_length=10, choices=Cut, blank=True)
    n_documents = models.IntegerField(default=0)
    n_units = models.IntegerField(default=0)
    # Each metadata column's name, its key in `metadata`, and its values if they are few.
    columns = models.JSONField(default=list)

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        return [self.units.all(), self.documents.all()]


class Document(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="documents")
    key = models.CharField(max_length=250)  # the id that users know it by
    split = models.CharField(max_length=5, choices=Split)
    metadata = models.JSONField()
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], name="one_document_a_key")
        ]


class Unit(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="units")
    document = models.ForeignKey(Document, models.PROTECT, related_name="units", db_index=False)
    position = models.IntegerField()
    key = models.CharField(max_length=250)  # the id that users know it by
    n_words = models.IntegerField()
    excluded = models.BooleanField(db_default=False)
    # Keyed c1, c2 ..., since a column's own name may hold anything that breaks a JSON path.
    metadata = models.JSONField()
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], name="one_unit_a_key"),
            models.UniqueConstraint(fields=["document", "position"], name="one_unit_a_position"),
        ]


class Sample(Staged):
    project = models.ForeignKey(Project, models.PROTECT, related_name="samples")
    name = models.CharField(max_length=120)
    seed = models.BigIntegerField()
    frame_description = models.TextField()
    frame_size = models.IntegerField()
    size = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_sample_a_name")
        ]

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        return [self.frame.all()]


class FrameUnit(models.Model):
    """A unit that a sample could have drawn, at its place in the seeded order."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="frame")
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+", db_index=False)
    rank = models.IntegerField()
    stratum = models.TextField(db_default="")
    cluster = models.TextField(db_default="")  # empty where units were drawn one by one
    drawn = models.BooleanField()
    probability = models.FloatField(null=True)  # of inclusion; none for a hand-picked unit

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "sample"], name="once_in_a_frame")]
