"""A sheet of labels as the source of a report, with no project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

import scoring
from annotate.agreement.sheet_categories import categories_of
from annotate.agreement.sheet_layouts import LAYOUTS, Cells, SheetOptions, cells_of
from annotate.agreement.sources import Source
from annotate.base.errors import NotFound, Refusal, refuse_if_any
from annotate.base.wording import listed, plain, quoted
from annotate.codebook.domain import Scale
from annotate.codebook.matching import as_number
from annotate.codebook.models import Category
from annotate.corpus.models import Unit
from annotate.files.tables import Table, folded
from scoring.arrays import Integers


@dataclass(frozen=True, eq=False)
class SheetSource(Source):
    table: Table
    cells: Cells
    first_rows: list[int]  # of each unit

    @classmethod
    def load(cls, table: Table, cells: Cells, question: str, options: SheetOptions) -> Self:
        given = cells.labels[question]
        numbers = (table.row_numbers[row] for row in reversed(cells.rows))
        first_row = dict(zip(reversed(given), numbers, strict=True))
        where = f"{table.name}, column {quoted(question)}" if len(cells.labels) > 1 else table.name
        found = categories_of({c: first_row[c] for c in dict.fromkeys(given)}, where, options)
        categories, position = found.in_order, found.position
        coded = [at for at, cell in enumerate(given) if cell in position]
        if not coded:
            raise Refusal(f"{table.name} has no labels under {quoted(question)}.")
        units, unit = _numbered(
            [cells.units[at] for at in coded], same=lambda unit: unit.removesuffix(".0")
        )
        coders, coder = _numbered([cells.coders[at] for at in coded], same=plain)
        label = np.array([position[given[at]] for at in coded], dtype=np.int64)
        rows = np.array(cells.rows)[coded]
        kept = _without_repeats(table, rows, (units, unit), (coders, coder), label)
        names = ["; ".join(sorted(c)) if isinstance(c, frozenset) else str(c) for c in categories]
        is_ordered = bool(options.categories) or None not in map(as_number, names)
        return cls(
            question=question,
            prompt=question if question != "label" else table.name,
            level=options.level,
            origin=[table.name],
            ratings=scoring.Ratings(
                unit[kept], coder[kept], label[kept], units, coders, categories, is_ordered
            ),
            scale=Scale([Category(code=name, name=name) for name in names]),
            notes=[
                f"Layout: {LAYOUTS[cells.layout].lower()}.",
                f"Coders: {listed(coders)}.",
                *table.notes,
                *found.notes,
            ],
            table=table,
            cells=cells,
            first_rows=rows[np.unique(unit, return_index=True)[1]].tolist(),
        )

    def units_at(self, positions: Sequence[int]) -> list[Unit]:
        texts = self.cells.metadata.get(self.table.guess("text") or "")
        return [
            Unit(key=str(self.ratings.units[at]), text=texts[self.first_rows[at]] if texts else "")
            for at in positions
        ]

    def columns(self) -> list[str]:
        return [
            c for c in self.cells.metadata if c not in (self.question, self.table.guess("text"))
        ]

    def values_of(self, column: str) -> Sequence[str]:
        name = self.table.header[self.table.find(column)]
        if name not in self.columns():
            raise Refusal(f"Group by one of these columns: {listed(self.columns()) or 'none'}.")
        values, of_unit = self.cells.metadata[name], dict[str, str]()
        for unit, row in zip(self.cells.units, self.cells.rows, strict=True):
            if of_unit.setdefault(unit, values[row]) != values[row]:
                raise Refusal(
                    f"{quoted(name)} cannot group units: it varies within {quoted(unit)}."
                )
        return [of_unit[str(unit)] for unit in self.ratings.units]


def read_sheet(table: Table, options: SheetOptions, *, or_first: bool = False) -> list[SheetSource]:
    """A source for the question that is asked for, or else for each column of labels."""
    cells = cells_of(table, options)
    questions = [q for q in cells.labels if folded(options.question) in ("", folded(q))]
    questions = [question for question in questions if any(cells.labels[question])]
    if not questions:
        known = listed(cells.labels) or "none"
        raise NotFound(f"{table.name} has no labels for {quoted(options.question)}, only: {known}.")
    return [
        SheetSource.load(table, cells, q, options) for q in questions[: 1 if or_first else None]
    ]


def _numbered(names: list[str], same: Callable[[str], str]) -> tuple[list[str], Integers]:
    """The distinct names in their first spelling, and each one's position among them."""
    first: dict[str, tuple[int, str]] = {}
    position = {n: first.setdefault(same(n), (len(first), n))[0] for n in dict.fromkeys(names)}
    return [name for _, name in first.values()], np.array(
        [position[n] for n in names], dtype=np.int64
    )


def _without_repeats(
    table: Table,
    rows: Integers,
    units: tuple[list[str], Integers],
    coders: tuple[list[str], Integers],
    label: Integers,
) -> Integers:
    """Which labels to keep. A repeat is dropped if it is the same, and refused if it is not."""
    (unit_names, unit), (coder_names, coder) = units, coders
    _, first, same = np.unique(
        unit * len(coder_names) + coder, return_index=True, return_inverse=True
    )
    numbers = np.array(table.row_numbers)[rows]
    problems = [
        f"row {numbers[at]}: {quoted(coder_names[coder[at]])} gave {quoted(unit_names[unit[at]])} "
        f"another label in row {numbers[first[same[at]]]}"
        for at in np.flatnonzero(label != label[first][same])
    ]
    for names, positions, what in ((*units, "unit"), (*coders, "coder")):
        if "" in names:
            problems += [
                f"row {n}: the {what} is empty" for n in numbers[positions == names.index("")]
            ]
    refuse_if_any(problems, f"{table.name} cannot be used as it is:")
    return np.sort(first)
