"""Recognises how a sheet of labels is laid out, or asks where it cannot tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotate.base.errors import Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.matching import meaning
from annotate.files.tables import Table, folded

LAYOUTS = {
    "long": "A row for each unit and coder",
    "wide": "A row a unit, and a column a coder",
    "rows": "A row a coder, and a column a unit",
}
_LIKE_A_CODER = re.compile(r"(?i)coder|rater|annotator|observer|judge")
_SUMMARIES = ("total", "totals", "sum", "mean", "average")
_NO_CODERS = ("gold", "label", "majority", "consensus")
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
    coder = options.coder or table.guess("coder")
    if options.coders:
        return "wide"
    if coder:
        names = table.cells(coder)
        is_long = len(set(names)) < len(names) or table.guess("unit") or options.unit
        return "long" if is_long else "rows"
    if options.unit or _LIKE_A_UNIT.search(folded(first)) or any(map(_LIKE_A_CODER.search, others)):
        return "wide"
    if all(map(_LIKE_A_CODER.search, table.cells(first))):
        return "rows"
    if not _names_rows(table, first):
        return "wide"
    raise Refusal(
        f"In {table.name}, the rows could be units or coders. Choose the layout: wide (a column a "
        "coder), rows (a row a coder) or long (a row for each unit and coder)."
    )


def _long(table: Table, options: SheetOptions) -> Cells:
    coder = options.coder or table.guess("coder")
    like_units = [c for c in table.header if c != coder and _LIKE_A_UNIT.search(folded(c))]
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
    has_ids = _LIKE_A_UNIT.search(folded(first)) or _names_rows(table, first)
    unit = (
        options.unit
        or table.guess("unit")
        or (first if has_ids and first not in options.coders else "")
    )
    ignored = {table.find(name) for name in (unit, table.guess("text")) if name}
    others = [name for at, name in enumerate(table.header) if at not in ignored]
    coders = [table.header[table.find(name)] for name in options.coders] or _coder_columns(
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
    return Cells(
        "rows",
        [unit for unit in units for _ in names],
        names * len(units),
        list(range(len(names))) * len(units),
        {"label": [cell for unit in units for cell in table.cells(unit)]},
    )


def _names_rows(table: Table, column: str) -> bool:
    cells = table.cells(column)
    return len(set(cells)) == len(cells) and all(cells) and not _LIKE_A_CODER.search(column)


def _coder_columns(table: Table, columns: list[str]) -> list[str]:
    """Metadata taken for a coder would give a wrong figure without a sign."""
    if len(named := list(filter(_LIKE_A_CODER.search, columns))) > 1:
        return named
    values = {name: {meaning(c) for c in set(table.cells(name))} - {""} for name in columns}
    apart = [
        name
        for name, own in values.items()
        if own and not any(own & other for column, other in values.items() if column != name)
    ]
    # If no column shares a value with another, these are measurements, or plain disagreement.
    doubtful = apart if len(apart) < sum(map(bool, values.values())) else []
    doubtful += [name for name in columns if folded(name) in _NO_CODERS]
    if doubtful:
        raise Refusal(
            f"The column {quoted(doubtful[0])} of {table.name} does not look like a coder's "
            f"labels. Say which columns are coders: {listed(columns)}."
        )
    return columns


def _require_header(table: Table) -> None:
    """A first row that repeats itself, in values that the cells have too, is one of labels."""
    names = [re.sub(r"_\d+$", "", name) for name in table.header]
    if len(set(names)) < len(names) and set(names) <= {c for row in table.rows for c in row}:
        raise Refusal(f"The first row of {table.name} looks like labels. Add a row of names.")
