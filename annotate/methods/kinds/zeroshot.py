"""Zero-shot by entailment: the category whose statement follows best from the text."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms

from annotate.base.errors import Refusal
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.files.typesetting import FigureTable
from annotate.methods.kind import Settings
from annotate.methods.learning.labels import current_code, read_pairs
from annotate.methods.learning.sources import WHERE_FROM, ModelField, ModelSettings, model_files
from annotate.methods.learning.tables import long_units
from annotate.methods.learning.untrained import UntrainedKind
from annotate.methods.models import Run
from scoring.arrays import Floats
from scoring.text.classifier import Report

_NAME = "{}"


class ZeroShotSettings(ModelSettings):
    statement = forms.CharField(
        label="Statement",
        initial=f"This text is {_NAME}.",
        help_text=f"Each category's name takes the place of {_NAME}. "
        f"For topics, write: This text is about {_NAME}.",
    )
    model = ModelField(
        label="Model",
        initial="facebook/bart-large-mnli",
        help_text=f"{WHERE_FROM} It must be trained on entailment (NLI). "
        "The default reads English, and is a download of 1.6 GB.",
    )
    own_statements = forms.CharField(
        label="Statements for single categories",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="CATEGORY=STATEMENT, one a line. They replace the statement above.",
    )
    advanced = ("own_statements",)

    def check(self, chosen: Settings) -> None:
        _statements(self.question, chosen)
        with model_files(chosen["model"]) as files:
            _ = files.entailment


class ZeroShotKind(UntrainedKind):
    title = "Zero-shot classifier"
    purpose = "Asks a model which category's statement follows from the text. It needs no gold."
    place = 60
    example = 'intercoder run debates zeroshot --name nli --statement "The tone is {}."'
    Form = ZeroShotSettings

    @cached_property
    def statements(self) -> list[str]:
        return _statements(self.task.question, self.settings)

    def scores(self, texts: Sequence[str], report: Report) -> Floats:
        from scoring.text.transformer_ready import zero_shot_scores

        return zero_shot_scores(self.transformer, texts, self.statements, report)

    def details(self) -> dict[str, Any]:
        pairs = zip(self.task.spec.categories, self.statements, strict=True)
        statements = [{"category": c.name, "statement": statement} for c, statement in pairs]
        return super().details() | {"statements": statements}

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        rows = [(row["category"], row["statement"]) for row in run.details["statements"]]
        statements = FigureTable("statements", "What it weighed", ["Category", "Statement"], rows)
        return [statements, *long_units(run.details)]


def _statements(question: Question, chosen: Settings) -> list[str]:
    """One a category, in the codebook's order."""
    domain, spec = Domain(question), codebook.current_spec(question)
    own = {
        current_code(domain, spec, name): statement
        for name, statement in read_pairs(chosen["own_statements"])
    }
    found = [own.get(c.code) or chosen["statement"].replace(_NAME, c.name) for c in spec.categories]
    if len(set(found)) < len(found):
        raise Refusal(
            "Two categories would have the same statement. "
            f"Put {_NAME} in the statement, where the category's name belongs."
        )
    return found
