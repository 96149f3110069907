from datetime import datetime
from functools import cached_property, lru_cache

from django.db import models

from annotate.codebook.spec import Codebook, QuestionType
from annotate.projects.models import Project


class Question(models.Model):
    """A question's identity across versions, with its latest wording."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="questions")
    code = models.CharField(max_length=100)
    prompt = models.TextField()
    type = models.CharField(max_length=10, choices=QuestionType)
    position = models.IntegerField()
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["project", "code"], name="one_question_a_code")
        ]


class Category(models.Model):
    """A category's identity across versions, with its latest name."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="categories")
    code = models.CharField(max_length=100)
    name = models.TextField()
    parent = models.TextField(default="")
    off_scale = models.BooleanField(default=False)
    position = models.IntegerField()
    archived = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    split_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["question", "code"], name="one_category_a_code")
        ]


class Version(models.Model):
    """The whole codebook as coders read it. A version never changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="codebook_versions")
    number = models.IntegerField()
    content = models.JSONField()
    ids = models.JSONField()  # {question code: [its id, {category code: its id}]}
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_version_a_number")
        ]

    @cached_property
    def codebook(self) -> Codebook:
        return Codebook.from_data(self.content)

    def cached(self) -> "Version":
        """The same version, read and parsed once in this process."""
        return _version(self.pk, self.created_at)


@lru_cache(maxsize=64)
def _version(pk: int, created_at: datetime) -> Version:
    """The time is in the key since a transaction that is rolled back frees its ids."""
    return Version.objects.select_related("project").get(pk=pk)


class Answer(models.Model):
    """What a label, a gold label and a prediction hold: one of four kinds of value."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    category = models.ForeignKey(
        Category, models.PROTECT, null=True, related_name="+", db_index=False
    )
    category_set = models.JSONField(null=True)  # of codes, sorted
    number = models.FloatField(null=True)
    text = models.TextField(null=True)  # noqa: DJ001 (null, like the other three)

    class Meta:
        abstract = True
