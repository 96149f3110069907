"""Finds the category that a cell in a file means."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal, InvalidOperation
from itertools import product
from typing import TYPE_CHECKING

from annotate.base.wording import plain

if TYPE_CHECKING:
    from annotate.codebook.models import Category, Question


def as_number(text: str) -> Decimal | None:
    try:
        number = Decimal(plain(text).replace("−", "-").replace("–", "-").replace(",", "."))
    except InvalidOperation:
        return None
    return (
        number if number.is_finite() and abs(number.adjusted()) < 100 and "_" not in text else None
    )


def has_decimal_commas(cells: Iterable[str]) -> bool:
    return any("," in cell and as_number(cell) is not None for cell in cells)


def spelling(label: str) -> str:
    """1.0 and +1 are 1. Other decimals keep their digits, since the code 1.10 is not 1.1."""
    number = as_number(label)
    if number is None:
        return label
    return str(int(number)) if number == int(number) else f"{number:f}"


def meaning(label: str) -> str:
    return plain(spelling(label))


def _itself(text: str) -> str:
    return text


# In order: a code wins over a name, and an exact spelling over a loose one.
_WAYS: list[tuple[str, Callable[[str], Hashable]]] = [
    ("code", _itself),
    ("code", plain),
    ("code", as_number),
    ("name", plain),
]


class CategoryMatcher:
    """By code or by name, whatever the letter case; `1.0` and `+1` mean the code `1`."""

    def __init__(self, question: "Question") -> None:
        self.question = question
        self._categories = list(question.categories.all())
        self._found: dict[str, Category | None] = {}
        self._indexes: list[tuple[Callable[[str], Hashable], dict[Hashable, list[Category]]]] = []
        for archived, (field, normalise) in product((False, True), _WAYS):
            index = defaultdict(list)
            for category in self._categories:
                if category.archived == archived:
                    index[normalise(getattr(category, field))].append(category)
            index.pop(None, None)
            self._indexes.append((normalise, index))

    @property
    def codes(self) -> list[str]:
        return [category.code for category in self._categories if not category.archived]

    def find(self, cell: str) -> "Category | None":
        if cell not in self._found:
            self._found[cell] = self._search(cell.strip())
        return self._found[cell]

    def _search(self, cell: str) -> "Category | None":
        for normalise, index in self._indexes:
            if matches := index.get(normalise(cell)):
                return matches[0] if len(matches) == 1 else None
        return None
