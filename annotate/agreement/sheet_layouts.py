"""Recognises how a sheet of labels is laid out, or asks where it cannot tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from annotate.agreement.wide_columns import LIKE_A_CODER, coder_columns
from annotate.base.errors import Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.matching import as_number
from annotate.files.tables import Table, folded

LAYOUTS = {
    "long": "A row for each unit and coder",
    "wide": "A row a unit, and a column a coder",
    "rows": "A row a coder, and a column a unit",
}
_UNNAMED = "column 1"
_SUMMARIES = ("total", "totals", "sum", "mean", "average")
_LIKE_A_UNIT = re.compile(r"(?i)^(unit|item|case|subject|sentence|post|doc|document|nr|no)\b|\bid$")


@dataclass(frozen=True)
class SheetOptions:
    """Whatever is left empty is recognised."""

    layout: str = ""
    unit: str = ""
    coder: str = ""
    question: str = ""  # in a long sheet, the column of labels
    coders: Sequence[str] = ()  # in a wide one, the columns of labels
    categories: Sequence[str] = ()
    missing: Sequence[str] = ()  # codes that mean "no label"
    level: str = "nominal"


@dataclass
class Cells:
    """Parallel lists, with an entry for each place where a label could stand."""

    layout: str
    units: list[str]
    coders: list[str]
    rows: list[int]
    labels: dict[str, list[str]]  # by question
    metadata: dict[str, list[str]] = field(default_factory=dict)  # by column, then by row


def cells_of(table: Table, options: SheetOptions) -> Cells:
    _require_header(table)
    table = _without_row_names(table, options)
    layout = options.layout or _recognise(table, options)
    if layout not in LAYOUTS:
        raise Refusal(f"The layout must be one of {listed(LAYOUTS)}, not {quoted(layout)}.")
    cells = {"long": _long, "wide": _wide, "rows": _coders_in_rows}[layout](table, options)
    for name in {*cells.units, *cells.coders}:
        if len(name) < 10 and folded(name) in _SUMMARIES:
            raise Refusal(f"{quoted(name)} in {table.name} looks like a summary. Delete it first.")
    return cells


def _recognise(table: Table, options: SheetOptions) -> str:
    first, *others = table.header
    coder = _coder_column(table, options)
    if options.coders:
        return "wide"
    if coder:
        names = table.cells(coder)
        is_long = len(set(names)) < len(names) or table.guess("unit") or options.unit
        return "long" if is_long else "rows"
    if options.unit or _is_like_a_unit(first) or any(map(LIKE_A_CODER.search, others)):
        return "wide"
    if all(map(LIKE_A_CODER.search, table.cells(first))):
        return "rows"
    if not _names_rows(table, first):
        return "wide"
    raise Refusal(
        f"In {table.name}, the rows could be units or coders. Choose the layout: wide (a column a "
        "coder), rows (a row a coder) or long (a row for each unit and coder)."
    )


def _long(table: Table, options: SheetOptions) -> Cells:
    coder = _coder_column(table, options)
    like_units = [c for c in table.header if c != coder and _is_like_a_unit(c)]
    unit = options.unit or table.guess("unit") or (like_units[0] if len(like_units) == 1 else "")
    if not unit or not coder:
        raise Refusal(f"Say which columns hold the unit and the coder: {listed(table.header)}.")
    table.require_distinct([unit, coder])
    taken = {table.find(unit), table.find(coder)}
    rest = {name: table.cells(name) for at, name in enumerate(table.header) if at not in taken}
    if (rounds := table.guess("round")) and len(set(rest[rounds])) > 1:
        raise Refusal(f"{table.name} holds several rounds, which are not pooled. Keep one of them.")
    label, asked = table.guess("label"), table.guess("question")
    if label and asked:
        labels = {
            code: [
                cell if row == code else ""
                for cell, row in zip(rest[label], rest[asked], strict=True)
            ]
            for code in dict.fromkeys(rest[asked])
        }
    else:
        # Beside a column "label", the others are metadata, unless one of them is asked for.
        is_only = label and folded(label) == "label" and not options.question
        labels = {
            name: cells
            for name, cells in rest.items()
            if (name == label if is_only else name not in (table.guess("text"), rounds))
        }
    rows = list(range(len(table.rows)))
    return Cells("long", table.cells(unit), table.cells(coder), rows, labels, rest)


def _wide(table: Table, options: SheetOptions) -> Cells:
    first = table.header[0]
    has_ids = _is_like_a_unit(first) or _names_rows(table, first)
    unit = (
        options.unit
        or table.guess("unit")
        or (first if has_ids and first not in options.coders else "")
    )
    is_guess = unit == first and not (options.unit or options.coders or _is_like_a_unit(first))
    if is_guess and first != _UNNAMED and None not in map(as_number, table.cells(first)):
        raise Refusal(
            f"The column {quoted(first)} of {table.name} could hold ids or a coder's labels. "
            "Say which column holds the units, or which are the coders."
        )
    ignored = {table.find(name) for name in (unit, table.guess("text")) if name}
    others = [name for at, name in enumerate(table.header) if at not in ignored]
    coders = [table.header[table.find(name)] for name in options.coders] or coder_columns(
        table, others
    )
    units = table.cells(unit) if unit else [f"row {number}" for number in table.row_numbers]
    return Cells(
        "wide",
        units * len(coders),
        [coder for coder in coders for _ in units],
        list(range(len(units))) * len(coders),
        {"label": [cell for coder in coders for cell in table.cells(coder)]},
        {name: table.cells(name) for name in table.header if name not in (unit, *coders)},
    )


def _coders_in_rows(table: Table, options: SheetOptions) -> Cells:
    coder = options.coder or table.guess("coder") or table.header[0]
    names = table.cells(coder)
    units = [name for at, name in enumerate(table.header) if at != table.find(coder)]
    if not all(map(_is_like_a_unit, units)):  # as a survey's ResponseId among Q1, Q2 ...
        units = [name for name in units if not re.search(r"(?i:\bid$)|[a-z]I[dD]$", name)]
    return Cells(
        "rows",
        [unit for unit in units for _ in names],
        names * len(units),
        list(range(len(names))) * len(units),
        {"label": [cell for unit in units for cell in table.cells(unit)]},
    )


def _names_rows(table: Table, column: str) -> bool:
    cells = table.cells(column)
    is_measured = any(number % 1 for number in map(as_number, cells) if number)
    is_distinct = len(set(cells)) == len(cells) and all(cells)
    return is_distinct and not is_measured and not LIKE_A_CODER.search(column)


def _without_row_names(table: Table, options: SheetOptions) -> Table:
    """R and pandas write row numbers in an unnamed first column, beside the real ids."""
    first, *others = table.header
    if first != _UNNAMED or first in (options.unit, options.coder) or not _names_rows(table, first):
        return table
    if not (options.unit or table.guess("coder") or any(map(_is_like_a_unit, others[:1]))):
        return table
    return replace(table, header=others, rows=[row[1:] for row in table.rows])


def _is_like_a_unit(column: str) -> bool:
    return bool(_LIKE_A_UNIT.search(folded(column)) or re.search("[a-z]I[dD]$", column))


def _coder_column(table: Table, options: SheetOptions) -> str | None:
    """That holds coders' names: known by its name, or the only one like it where units repeat."""
    if found := options.coder or table.guess("coder"):
        return found
    like, first = list(filter(LIKE_A_CODER.search, table.header)), table.cells(table.header[0])
    repeats = _is_like_a_unit(table.header[0]) and len(set(first)) < len(first)
    return like[0] if len(like) == 1 and repeats else None


def _require_header(table: Table) -> None:
    """A first row that repeats itself, in values that the cells have too, is one of labels."""
    names = [re.sub(r"_\d+$", "", name) for name in table.header]
    if len(set(names)) < len(names) and set(names) <= {c for row in table.rows for c in row}:
        raise Refusal(f"The first row of {table.name} looks like labels. Add a row of names.")
