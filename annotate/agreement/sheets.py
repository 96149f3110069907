"""A sheet of labels as the source of a report, with no project."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

import scoring
from annotate.agreement.sheet_layouts import LAYOUTS, Cells, SheetOptions, cells_of
from annotate.agreement.sources import Source
from annotate.base.errors import NotFound, Refusal, refuse_if_any
from annotate.base.wording import listed, plain, quoted
from annotate.codebook.matching import as_number, meaning, spelling
from annotate.codebook.models import Category
from annotate.codebook.queries import Scale
from annotate.corpus.models import Unit
from annotate.files.tables import Table, folded
from scoring.arrays import Integers

MAX_CATEGORIES = 5000
_GAPS = ("na", "n/a", "nan", ".", "-", "#n/a")  # as R, pandas, SPSS and Excel write a missing value


@dataclass(frozen=True, eq=False)
class SheetSource(Source):
    table: Table
    cells: Cells
    first_rows: list[int]  # of each unit

    @classmethod
    def load(cls, table: Table, cells: Cells, question: str, options: SheetOptions) -> Self:
        given = cells.labels[question]
        categories, position, notes = _categories(table, cells, given, options)
        coded = [at for at, cell in enumerate(given) if cell in position]
        if not coded:
            raise Refusal(f"{table.name} has no labels under {quoted(question)}.")
        units, unit = _numbered([cells.units[at] for at in coded], same=str)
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
                *notes,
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
    if not questions:
        known = listed(cells.labels) or "none"
        raise NotFound(f"{table.name} has no labels for {quoted(options.question)}, only: {known}.")
    return [
        SheetSource.load(table, cells, q, options) for q in questions[: 1 if or_first else None]
    ]


def _categories(
    table: Table, cells: Cells, given: list[str], options: SheetOptions
) -> tuple[list[Hashable], dict[str, int], list[str]]:
    """The categories in order, the position that each distinct cell means, and notes."""
    written = [cell for cell in dict.fromkeys(given) if cell]
    is_multi = options.level in scoring.SET_LEVELS
    parts = {
        c: [p.strip() for p in c.split(";") if p.strip()] if is_multi else [c] for c in written
    }
    found = list(dict.fromkeys(part for each in parts.values() for part in each))
    gaps, notes = _gaps(table, found, options)
    found = [part for part in found if part not in gaps]
    if errors := [part for part in found if re.fullmatch(r"#[A-Z/0]+[!?]", part)]:
        raise Refusal(f"{table.name} has the spreadsheet error {errors[0]} in place of a label.")
    if len(found) > MAX_CATEGORIES:
        raise Refusal(f"{table.name} has more than {MAX_CATEGORIES:,} different labels.")
    if None not in map(as_number, found):
        found.sort(key=lambda part: as_number(part) or 0)
    names: dict[Hashable, str] = {}
    for name in options.categories or found:
        names.setdefault(meaning(name), spelling(name))
    if unknown := [part for part in found if meaning(part) not in names]:
        row = table.row_numbers[
            next(
                r for r, c in zip(cells.rows, given, strict=True) if unknown[0] in parts.get(c, ())
            )
        ]
        raise Refusal(
            f"{table.name}, row {row}: {quoted(unknown[0])} is not one of the categories "
            f"{listed(names.values())}."
        )
    if options.level == "ordinal" and not options.categories and None in map(as_number, found):
        raise Refusal(
            f"Ordinal α needs the order of {listed(names.values())}, which sorting them would get "
            "wrong. Give the categories from low to high, as in --categories low,medium,high."
        )
    meant: dict[str, Hashable] = {
        cell: frozenset(names[meaning(p)] for p in each) if is_multi else names[meaning(cell)]
        for cell, each in parts.items()
        if not gaps & set(each)
    }
    categories: list[Hashable] = list(dict.fromkeys(meant.values()) if is_multi else names.values())
    position = {category: at for at, category in enumerate(categories)}
    return categories, {cell: position[category] for cell, category in meant.items()}, notes


def _gaps(table: Table, found: list[str], options: SheetOptions) -> tuple[set[str], list[str]]:
    """The spellings that mean "no label". Among words, NA may just as well be a category."""
    declared = set(map(plain, options.categories))
    doubtful = {label for label in found if plain(label) in _GAPS and plain(label) not in declared}
    if not doubtful:
        return set(), []
    names = listed(map(quoted, sorted(doubtful)))
    if declared or all(label in doubtful or as_number(label) is not None for label in found):
        return doubtful, [f"{names} was read as no label."]
    raise Refusal(
        f"In {table.name}, {names} could be a category or a missing label. Give the categories, "
        "with it or without it."
    )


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
