"""A classifier that someone else has trained, with its labels matched to the categories."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms

from annotate.base.wording import listed
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.files.typesetting import FigureTable
from annotate.methods.kind import Settings
from annotate.methods.learning.labels import REST, Matching, match_labels
from annotate.methods.learning.sources import WHERE_FROM, ModelField, ModelSettings, model_files
from annotate.methods.learning.tables import long_units
from annotate.methods.learning.untrained import UntrainedKind
from annotate.methods.models import Run
from scoring.arrays import Floats
from scoring.text.classifier import Report

_EXAMPLE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


class ReadyMadeSettings(ModelSettings):
    model = ModelField(
        label="Model", help_text=f"{WHERE_FROM} For English sentiment, try {_EXAMPLE}"
    )
    mapping = forms.CharField(
        label="Mapping",
        required=False,
        help_text="Only if the model's labels are not named as your categories are: "
        f"LABEL=CATEGORY, with commas between. The label {REST} stands for everything else.",
    )

    def check(self, chosen: Settings) -> None:
        spec = codebook.current_spec(self.question)
        with model_files(chosen["model"]) as files:
            match_labels(files, chosen["mapping"], Domain(self.question), spec)


class ReadyMadeKind(UntrainedKind):
    title = "Ready-made classifier"
    purpose = "A model that others have trained, as for sentiment or toxicity. It needs no gold."
    place = 50
    example = f"intercoder run debates readymade --name sst --model {_EXAMPLE}"
    Form = ReadyMadeSettings

    @cached_property
    def matching(self) -> Matching:
        task = self.task
        return match_labels(
            self.transformer.files, self.settings["mapping"], task.domain, task.spec
        )

    def scores(self, texts: Sequence[str], report: Report) -> Floats:
        from scoring.text.transformer_ready import ready_made_scores

        position = {code: at for at, code in enumerate(self.task.spec.by_code)}
        *by_label, otherwise = (
            None if code is None else position[code]
            for code in (*self.matching.by_label, self.matching.otherwise)
        )
        return ready_made_scores(
            self.transformer, texts, by_label, len(position), otherwise=otherwise, report=report
        )

    def details(self) -> dict[str, Any]:
        pairs = [
            *zip(self.transformer.files.labels, self.matching.by_label, strict=True),
            ("everything else", self.matching.otherwise),
        ]
        labels = [
            {"category": c.name, "labels": [label for label, code in pairs if code == c.code]}
            for c in self.task.spec.categories
        ]
        return super().details() | {"labels": labels}

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        rows = [
            (row["category"], listed(row["labels"]) or "(none, so it never gives this answer)")
            for row in run.details["labels"]
        ]
        labels = FigureTable("labels", "The model's labels", ["Category", "Labels"], rows)
        return [labels, *long_units(run.details)]
