"""VADER's compound score, cut into the categories of a scale."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
from django import forms

import scoring
from annotate.base.errors import Refusal
from annotate.base.wording import listed
from annotate.codebook.queries import current_spec
from annotate.codebook.spec import QuestionSpec
from annotate.files.typesetting import FigureTable
from annotate.methods.cuts import checked_cut_points
from annotate.methods.dictionaries import scale
from annotate.methods.dictionaries.answers import prediction_rows
from annotate.methods.kind import Kind, Settings, SettingsForm
from annotate.methods.models import Run
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text
from scoring.arrays import Floats

_USUAL_CUT_POINTS = {2: [0.0], 3: [-0.05, 0.05]}  # by the number of categories


def _scale_and_points(spec: QuestionSpec, settings: Settings) -> tuple[list[str], list[float]]:
    if not scale.scale_of(spec):
        raise Refusal(
            "VADER needs a scale from negative to positive, "
            f"and the categories {listed(spec.by_code)} are not one."
        )
    codes = scale.scale_towards(spec, settings["high"])
    if settings["tune"]:
        return codes, []
    usual = _USUAL_CUT_POINTS.get(len(codes), [])
    return codes, checked_cut_points(settings["cuts"] or usual, codes)


class VaderSettings(SettingsForm):
    high = forms.CharField(
        label="Code of the most positive category",
        required=False,
        help_text="Needed only where the categories' names do not say.",
    )
    cuts = scale.CutPointsField(
        help_text="On its score from -1 to 1. For three categories the default is -0.05, 0.05."
    )
    tune = scale.tune_field()

    advanced = ["high", "cuts", "tune"]

    def check(self, chosen: Settings) -> None:
        _scale_and_points(current_spec(self.question), chosen)


class VaderKind(Kind):
    title = "VADER"
    purpose = "Scores the tone of English text with a ready-made word list and rules."
    place = 20
    example = "intercoder run debates vader --name vader"
    Form = VaderSettings
    units_at_once = 1000

    def __init__(self, task: Task, settings: Settings) -> None:
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        super().__init__(task, settings)
        self.analyser = SentimentIntensityAnalyzer()
        self.codes, self.cut_points = _scale_and_points(task.spec, settings)
        if settings["tune"]:
            self.cut_points = scale.tuned_cut_points(task, self.codes, self.compound)

    def compound(self, texts: Iterable[str]) -> Floats:
        return np.array([self.analyser.polarity_scores(text)["compound"] for text in texts])

    def predict(self, units: Sequence[Text]) -> Iterator[PredictionRow]:
        scores = self.compound(unit.text for unit in units)
        positions = scoring.cut(scores, self.cut_points, signed=True, outwards=True)
        return prediction_rows(self.task, units, self.codes, positions, scores, [None] * len(units))

    def details(self) -> dict[str, Any]:
        return {
            "vader_version": version("vaderSentiment"),
            "cut_points": self.cut_points,
            "scale": [self.task.spec.by_code[code].name for code in self.codes],
        }

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        found = run.details
        return [scale.cut_table(found["scale"], found["cut_points"], "its compound score")]
