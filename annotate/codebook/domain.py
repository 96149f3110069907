"""The answers that a question can have, in any version: how they are read, merged and shown."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import listed, plain, quoted
from annotate.codebook import values
from annotate.codebook.matching import CategoryMatcher, as_number
from annotate.codebook.models import Category, Question
from annotate.codebook.spec import (
    ONE_CATEGORY,
    WITH_CATEGORIES,
    QuestionSpec,
    QuestionType,
    storage,
)
from annotate.codebook.values import Stored, Value

if TYPE_CHECKING:
    from scoring.arrays import Integers


@dataclass(frozen=True)
class Scale:
    """The categories of a table, in order. A set or a number stands in as an unsaved category."""

    categories: list[Category]
    values: list[Value] = field(default_factory=list)  # what each of them is, in a project

    @property
    def codes(self) -> list[str]:
        return [category.code for category in self.categories]

    @property
    def off_scale(self) -> list[str]:
        return [category.code for category in self.categories if category.off_scale]

    def position(self, code: str) -> int:
        if code not in self.codes:
            raise NotFound(f"There is no category {quoted(code)}, only {listed(self.codes)}.")
        return self.codes.index(code)

    def positions(self, category_ids: "Integers") -> "Integers":
        """Each category's position on the scale, and -1 for the id 0, which stands for none."""
        import numpy as np

        ids = [category.pk for category in self.categories]
        position_of = np.full(max(ids) + 1, -1)
        position_of[ids] = np.arange(len(ids))
        return position_of[category_ids]


class Domain:
    def __init__(self, question: Question) -> None:
        self.question, self.column = question, storage(question.type)
        self.by_id = {category.pk: category for category in question.categories.all()}
        self.by_code = {category.code: category for category in self.by_id.values()}
        self._ids = {code: category.pk for code, category in self.by_code.items()}

    def value(self, content: Any) -> Any:
        """From the content of the question's column, which may be None."""
        if self.question.type in ONE_CATEGORY and content is not None:
            return self.by_id[content].code
        return values.from_json(content)

    def stored(self, value: Value | None) -> Stored:
        return Stored() if value is None else values.as_stored(self.question.type, value, self._ids)

    @cached_property
    def merges(self) -> dict[str, str]:
        """A merged category's code → the code that it counts as."""

        def last(category: Category) -> Category:
            into = category.merged_into_id
            return category if into is None else last(self.by_id[into])

        return {code: last(c).code for code, c in self.by_code.items() if c.merged_into_id}

    def merged(self, value: Value) -> Value:
        if isinstance(value, frozenset):
            return frozenset(self.merges.get(code, code) for code in value)
        return self.merges.get(value, value) if isinstance(value, str) else value

    def is_current(self, value: Value | None) -> bool:
        """Whether none of its categories is archived."""
        codes = value if isinstance(value, frozenset) else [value]
        return not any(self.by_code[code].archived for code in codes if code in self.by_code)

    def merged_ids(self, category_ids: "Integers") -> "Integers":
        """Ids below 1, which stand for no answer, stay as they are."""
        merged = category_ids.copy()
        for code, into in self.merges.items():
            merged[category_ids == self._ids[code]] = self._ids[into]
        return merged

    def parent(self, value: Value) -> Value:
        """A category without a parent is its own."""
        if isinstance(value, frozenset):
            return frozenset(str(self.parent(code)) for code in value)
        category = self.by_code[str(value)]
        return category.parent or category.name

    @property
    def has_parents(self) -> bool:
        return any(c.parent and not c.archived for c in self.by_id.values())

    def scale(self, used: Collection[Value] = ()) -> Scale:
        """Every current category and the archived ones in use; or the sets or numbers in use."""
        if self.question.type in ONE_CATEGORY:
            kept = [c for c in self.by_id.values() if not c.archived or c.code in used]
            return Scale(kept, [category.code for category in kept])
        in_order = self.in_order(set(used))
        return Scale([self.category(value) for value in in_order], in_order)

    def scale_of_ids(self, used: Iterable[int]) -> Scale:
        return self.scale({self.by_id[pk].code for pk in used if pk in self.by_id})

    def in_order(self, found: Iterable[Value]) -> list[Value]:
        is_category = self.question.type in WITH_CATEGORIES

        def place(value: Value) -> Any:
            if isinstance(value, frozenset):
                return len(value), sorted(self.by_code[code].position for code in value)
            return (
                self.by_code[str(value)].position
                if isinstance(value, str) and is_category
                else value
            )

        return sorted(found, key=place)

    def category(self, value: Value) -> Category:
        """For showing: its `code` is the value as a cell, and its `name` the value in words."""
        if self.question.type in ONE_CATEGORY:
            return self.by_code[str(value)]
        name = values.as_cell(value)
        if isinstance(value, frozenset):
            chosen = (self.by_code[str(code)].name for code in self.in_order(value))
            name = " + ".join(chosen) or "None of them"
        return Category(code=values.as_cell(value), name=name)

    def read(self, cell: str, *, beside_decimal_commas: bool = False) -> Value:
        """What a cell in a file means."""
        kind = self.question.type
        if kind in ONE_CATEGORY:
            return self._code(cell)
        if kind == QuestionType.MULTI:
            parts = [] if plain(cell) == values.NONE_CHOSEN else cell.split(values.SEPARATOR)
            return frozenset(self._code(part) for part in parts if part.strip())
        if kind == QuestionType.NUMBER:
            return self._number(cell.strip(), beside_decimal_commas)
        return values.checked_answer(self._limits, cell)

    @cached_property
    def matcher(self) -> CategoryMatcher:
        return CategoryMatcher(self.question)

    @cached_property
    def _limits(self) -> QuestionSpec:
        """As the latest version that has the question states them."""
        versions = self.question.project.codebook_versions.order_by("-number")
        code = self.question.code
        return next(version.codebook.by_code[code] for version in versions if code in version.ids)

    def _number(self, cell: str, beside_decimal_commas: bool) -> Value:
        number, limits = as_number(cell), self._limits
        if number is None:
            raise Refusal(f"{quoted(cell)} is not a number.")
        if re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", cell):
            large = float(1000 * number)
            is_doubtful = "," in cell or cell.endswith("0") or beside_decimal_commas
            if is_doubtful and limits.range[0] <= large <= limits.range[1]:
                raise Refusal(
                    f"{quoted(cell)} could be {float(number):g} or {large:g}. Write it without "
                    "a separator of thousands, or with another number of decimals."
                )
        return values.checked_answer(limits, float(number))

    def _code(self, cell: str) -> str:
        if category := self.matcher.find(cell):
            return category.code
        known = listed(self.matcher.codes)
        raise Refusal(f"{quoted(cell.strip())} is not one of the categories {known}.")
