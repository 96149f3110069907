"""Cut points as people type them."""

import re
from collections.abc import Sequence

from annotate.base.errors import Refusal
from annotate.base.wording import counted, listed, quoted
from annotate.codebook.matching import as_number


def read_cut_points(written: str) -> list[float]:
    numbers = [as_number(part) for part in re.split(r"[\s,;]+", written) if part]
    points = [float(number) for number in numbers if number is not None]
    if len(points) < len(numbers) or points != sorted(points):
        raise Refusal(
            f"{quoted(written)} is not a list of numbers from low to high, as in -0.5, 0.5."
        )
    return points


def checked_cut_points(points: Sequence[float], scale: Sequence[str]) -> list[float]:
    if len(points) != len(scale) - 1:
        raise Refusal(
            f"The categories {listed(scale)} need {counted(len(scale) - 1, 'cut point')} between "
            "them. Give that many, with a full stop for decimals."
        )
    return list(points)
