"""A question's categories as a scale from low to high, and the cut points between them."""

from collections.abc import Callable, Sequence
from typing import Any

from django import forms

import scoring
from annotate.base.errors import Refusal
from annotate.base.wording import listed
from annotate.codebook.matching import as_number
from annotate.codebook.spec import CategorySpec, QuestionSpec, QuestionType
from annotate.corpus.models import Split
from annotate.files.typesetting import FigureTable
from annotate.methods.cuts import read_cut_points
from annotate.methods.dictionaries.sides import NEGATIVE, NEUTRAL, POSITIVE, side_of
from annotate.methods.task import Task
from scoring.arrays import Floats


def category_side(category: CategorySpec) -> str | None:
    names = (category.name, category.code)
    sides = (side_of(name, loosely=loosely) for loosely in (False, True) for name in names)
    return next(filter(None, sides), None)


def scale_of(spec: QuestionSpec) -> list[str]:
    """Codes from low to high, which for tone is from negative to positive. Empty if unordered."""
    categories = [category for category in spec.categories if not category.off_scale]
    sides, codes = [_side(c, spec) for c in categories], [c.code for c in categories]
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


def has_evident_ends(spec: QuestionSpec) -> bool:
    """Whether the scale says which end is positive. Its order does not: many start at the best."""
    sides = [_side(spec.by_code[code], spec) for code in scale_of(spec)]
    return bool(sides) and (sides[0] == NEGATIVE or sides[-1] == POSITIVE)


def _side(category: CategorySpec, spec: QuestionSpec) -> str | None:
    """By its name, or as one of two codes such as -1 and 1."""
    number = as_number(category.code)
    if (side := category_side(category)) or not number:
        return side
    if -number not in map(as_number, spec.by_code):
        return None
    return POSITIVE if number > 0 else NEGATIVE


def scale_towards(spec: QuestionSpec, high: str) -> list[str]:
    """For scores from elsewhere, whose highest mean the category `high`, if that is given."""
    scale = scale_of(spec)
    if not scale:
        raise Refusal(
            f"Cut points need categories in an order, and {listed(spec.by_code)} have none."
        )
    if high == scale[0]:
        return scale[::-1]
    if high == scale[-1] or (not high and has_evident_ends(spec)):
        return scale
    raise Refusal(
        f"Say whether the highest scores mean {scale[0]} or {scale[-1]} (in a command: --high)."
    )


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
        try:
            return read_cut_points("" if value is None else str(self.prepare_value(value)))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


def tune_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="Tune the cut points on gold",
        help_text="On its train and dev splits. The method is then judged on the test split.",
        required=False,
    )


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
