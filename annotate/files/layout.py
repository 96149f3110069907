"""Finds the table in a sheet of cells: its header, and its rows without the empty ones."""

from collections import Counter
from collections.abc import Sequence, Sized

from annotate.base.errors import Refusal
from annotate.base.wording import counted, free_name, quoted
from annotate.files.tables import ALIASES, Table, folded

MAX_COLUMNS = 1000
HEAD_ROWS = 50  # the header is looked for among these

_ROLE_NAMES = {name for groups in ALIASES.values() for group in groups for name in group}
_HEADER_WORDS = _ROLE_NAMES | {"sentence", "paragraph", "speech", "content", "headline"}

Rows = list[list[str]]


def filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def header_words(row: list[str]) -> int:
    return len({folded(cell) for cell in row if len(cell) < 30} & _HEADER_WORDS)


def header_position(head: Rows) -> int:
    """The first row that is about as full as most are: a title or a note is emptier."""
    widths = Counter(map(filled, head))
    usual = max(widths, key=lambda width: (widths[width], width))

    def could_be_header(row: list[str]) -> bool:
        # R and pandas leave the name of the first column empty.
        named = filled(row) + (len(row) > 1 and not row[0].strip())
        return named > usual / 2 or header_words(row) >= 2

    first = next(at for at, row in enumerate(head) if could_be_header(row))
    if header_words(head[first]):
        return first
    # A note such as "Exported, 3 May" can be nearly as full as a narrow table's rows.
    needed = 1 if filled(head[first]) < usual else 2
    return next((at for at in range(first, len(head)) if header_words(head[at]) >= needed), first)


def find_table(rows: Rows, name: str, notes: Sequence[str]) -> Table:
    numbers = [n for n, row in enumerate(rows, start=1) if any(map(str.strip, row))]
    if not numbers:
        return Table(name, [], [], [])
    start = header_position([rows[n - 1] for n in numbers[:HEAD_ROWS]])
    if start:
        notes = [*notes, f"Row {numbers[start]} was taken as the header; those above were skipped."]
    names = [cell.strip() for cell in rows[numbers[start] - 1]]
    numbers = numbers[start + 1 :]
    body = [rows[n - 1] for n in numbers]
    for number, row in zip(numbers, body, strict=True):
        if len(row) != len(names):
            if filled(row[len(names) :]):
                raise Refusal(
                    f"{name}, row {number} has {len(row)} cells, but the header names "
                    f"{counted(len(names), 'column')}. "
                    "A cell that holds the separator needs quotation marks around it."
                )
            row[:] = (row + [""] * len(names))[: len(names)]
    kept = [at for at, title in enumerate(names) if title or any(row[at].strip() for row in body)]
    check_width(kept, name)
    if len(kept) < len(names):
        body = [[row[at] for at in kept] for row in body]
    header: list[str] = []
    for at in kept:
        if names[at] in header and folded(names[at]) in _ROLE_NAMES:
            raise Refusal(f"{name} has two columns called {quoted(names[at])}. Rename one.")
        header.append(free_name(names[at] or f"column {at + 1}", header.__contains__))
    return Table(name, header, body, numbers, notes)


def check_width(columns: Sized, name: str) -> None:
    if len(columns) > MAX_COLUMNS:
        raise Refusal(f"{name} has {len(columns):,} columns; the limit is {MAX_COLUMNS:,}.")
