"""Cut points, which turn a score into a category."""

from bisect import bisect_right

from annotate.base.errors import Refusal
from annotate.base.wording import counted, listed
from annotate.codebook.matching import as_number
from annotate.codebook.spec import QuestionSpec


def read_cuts(text: str, question: QuestionSpec) -> list[float]:
    numbers, codes = [as_number(part) for part in text.split(",")], _on_scale(question)
    cuts = [float(number) for number in numbers if number is not None]
    if len(cuts) != len(numbers) or len(cuts) != len(codes) - 1 or cuts != sorted(cuts):
        raise Refusal(
            f"Give {counted(len(codes) - 1, 'cut point')} between {listed(codes)}, from low to "
            "high, with decimal points and with commas between them."
        )
    return cuts


def category_by_cuts(score: float, cuts: list[float], question: QuestionSpec) -> str:
    return _on_scale(question)[bisect_right(cuts, score)]


def _on_scale(question: QuestionSpec) -> list[str]:
    return [category.code for category in question.categories if not category.off_scale]
