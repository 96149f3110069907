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


class Design(models.TextChoices):
    SIMPLE = "simple", "Simple random"
    STRATIFIED = "stratified", "Stratified"
    DOCUMENTS = "documents", "Whole documents"
    HAND_PICKED = "hand-picked", "Hand-picked"


class Sample(Staged):
    project = models.ForeignKey(Project, models.PROTECT, related_name="samples")
    name = models.CharField(max_length=120)
    design = models.CharField(max_length=20, choices=Design)
    stratified_by = models.TextField(default="")
    equal_strata = models.BooleanField(default=False)  # or else in proportion to their sizes
    seed = models.BigIntegerField()
    frame_description = models.TextField()
    frame_size = models.IntegerField()  # in units, like `size`
    size = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_sample_a_name")
        ]

    @property
    def drawn(self) -> "models.QuerySet[FrameUnit]":
        return self.frame.filter(rank__lt=models.F("stratum__n_drawn"))

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        return [self.frame.all(), self.strata.all()]


class Stratum(models.Model):
    """A part of a frame, or all of it. It counts what is drawn: units, or whole documents."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="strata")
    name = models.TextField()
    population = models.IntegerField()
    n_drawn = models.IntegerField()

    class Meta:
        ordering = ["pk"]

    @property
    def probability(self) -> float | None:
        """Of inclusion, for each of its units."""
        is_random = self.sample.design != Design.HAND_PICKED
        return self.n_drawn / self.population if is_random else None


class FrameUnit(models.Model):
    """A unit that a sample could have drawn. The first `n_drawn` ranks of a stratum are drawn."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="frame")
    stratum = models.ForeignKey(Stratum, models.PROTECT, related_name="+", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="+", db_index=False)
    rank = models.IntegerField()  # in the seeded order; that of its document, if those are drawn

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "sample"], name="once_in_a_frame")]
