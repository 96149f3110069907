"""A question's categories as a scale from low to high, and the cut points between them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from django import forms
from django.core.management.base import CommandParser

import scoring
from annotate.base.errors import Refusal
from annotate.base.wording import counted, listed, quoted
from annotate.codebook.matching import as_number
from annotate.codebook.spec import CategorySpec, QuestionSpec, QuestionType
from annotate.corpus.models import Split
from annotate.files.typesetting import FigureTable
from annotate.methods.dictionaries.sides import NEGATIVE, NEUTRAL, POSITIVE, side_of
from annotate.methods.kind import SettingsForm
from annotate.methods.task import Task
from scoring.arrays import Floats


def category_side(category: CategorySpec) -> str | None:
    names = (category.name, category.code)
    sides = (side_of(name, loosely=loosely) for loosely in (False, True) for name in names)
    return next(filter(None, sides), None)


def scale_of(spec: QuestionSpec) -> list[str]:
    """Codes from low to high, which for tone is from negative to positive. Empty if unordered."""
    categories = [category for category in spec.categories if not category.off_scale]
    sides, codes = list(map(category_side, categories)), [c.code for c in categories]
    if len(codes) < 2:
        return []
    if spec.type == QuestionType.ORDINAL or len(codes) == 2:
        return codes[::-1] if sides[0] == POSITIVE or sides[-1] == NEGATIVE else codes
    if sides.count(NEGATIVE) == sides.count(POSITIVE) == 1:
        middle = [None] if len(codes) == 3 and None in sides else [NEUTRAL] * (NEUTRAL in sides)
        return [codes[sides.index(side)] for side in (NEGATIVE, *middle, POSITIVE)]
    return []


def tone_scale_of(spec: QuestionSpec) -> list[str]:
    """The scale, if its ends can be taken for negative and positive."""
    scale = scale_of(spec)
    is_named = {category_side(spec.by_code[code]) for code in scale} >= {NEGATIVE, POSITIVE}
    return scale if is_named or len(scale) > 2 else []


def half_of(code: str, scale: Sequence[str]) -> int:
    """-1 for the lower half, 1 for the upper, and 0 for the middle or what is off the scale."""
    offset = 2 * scale.index(code) - (len(scale) - 1) if code in scale else 0
    return (offset > 0) - (offset < 0)


class CutPointsField(forms.Field):
    def __init__(self, **options: Any) -> None:
        super().__init__(label="Cut points", required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[float]:
        written = "" if value is None else str(self.prepare_value(value))
        numbers = [as_number(part) for part in re.split(r"[\s,;]+", written) if part]
        points = [float(number) for number in numbers if number is not None]
        if len(points) < len(numbers) or points != sorted(points):
            raise forms.ValidationError(
                f"{quoted(written)} is not a list of numbers from low to high, as in -0.5, 0.5."
            )
        return points


class SettingsWithCuts(SettingsForm):
    @classmethod
    def add_arguments(cls, parser: CommandParser) -> None:
        parser._negative_number_matcher = re.compile(r"-\.?\d")  # for "--cuts -0.5,0.5"
        super().add_arguments(parser)


def tune_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="Tune the cut points on gold",
        help_text="On its train and dev splits. The method is then judged on the test split.",
        required=False,
    )


def checked_cut_points(
    given: Sequence[float], default: Sequence[float], scale: Sequence[str]
) -> list[float]:
    points = list(given or default)
    if len(points) != len(scale) - 1:
        raise Refusal(
            f"The categories {listed(scale)} need {counted(len(scale) - 1, 'cut point')} between "
            "them. Give that many, with a full stop for decimals, or tune them on gold."
        )
    return points


def tuned_cut_points(
    task: Task, scale: Sequence[str], score: Callable[[list[str]], Floats]
) -> list[float]:
    examples = task.gold(Split.TRAIN, Split.DEV)
    truth = [scale.index(e.code) if e.code in scale else -1 for e in examples]
    if len(set(truth) - {-1}) < 2:
        raise Refusal("Tuning needs gold of two or more categories in the train and dev splits.")
    return scoring.tune_cut_points(score([e.text for e in examples]), truth, len(scale))


def cut_table(names: Sequence[str], points: Sequence[float], score: str) -> FigureTable:
    limits = ["", *(f"{point:g}" for point in points), ""]
    rows = [(name, *limits[at : at + 2]) for at, name in enumerate(names)]
    return FigureTable("cut-points", f"Cut points of {score}", ["Category", "From", "To"], rows)
