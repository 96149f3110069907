"""Reads CSV, spreadsheets and JSON Lines, as people really save them, into a table of text."""

import csv
import gzip
import io
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from annotate.base.errors import Refusal
from annotate.base.wording import counted, free_name, listed, quoted
from annotate.files import formulas
from annotate.files.tables import ALIASES, Table, folded
from annotate.files.text import decode

MAX_FILE_BYTES = 2**30
MAX_COLUMNS = 1000
_HEAD_ROWS = 50  # the header is looked for among these
_SEPARATORS = ",;\t|"
_KNOWN_NAMES = {alias for aliases in ALIASES.values() for alias in aliases}
_EXACT_DIGITS = 1e15  # a spreadsheet rounds longer numbers

Rows = list[list[str]]

csv.field_size_limit(MAX_FILE_BYTES)


def read_table(path: Path) -> Table:
    name = path.name
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise Refusal(f"{name} is not a kind of file that can be read: {', '.join(_READERS)}.")
    try:
        with gzip.open(path) if name.lower().endswith(".gz") else path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refusal(f"{name} is damaged and cannot be unpacked.") from error
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"{name} is larger than 1 GiB. Split it into several files.")
    table = _READERS[suffix](content, name)
    if not table.rows:
        raise Refusal(f"{name} has no rows of data. It needs a row of column names, then the data.")
    return table


def _read_csv(content: bytes, name: str) -> Table:
    text = decode(content, name)
    start = text[:1_000_000]
    separator = max(_SEPARATORS, key=lambda candidate: _fit(start, candidate))
    rows: Rows = []
    try:
        rows.extend(_parse_csv(text, separator, strict=True))
    except csv.Error as error:
        raise Refusal(
            f"{name}, row {len(rows) + 1}: a quotation mark opens a cell but does not close it. "
            'Inside a quoted cell, write each quotation mark twice ("").'
        ) from error
    if "'" in text:
        rows = [[c if c[:1] != "'" else formulas.unguard(c) for c in row] for row in rows]
    return _tidy(rows, name)


def _parse_csv(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str) -> tuple[int, bool, float]:
    """How much the text looks like a table when it is cut at this separator."""
    head = [row for row in islice(_parse_csv(text, separator), _HEAD_ROWS) if _filled(row)]
    if not head:
        return 0, False, 0
    header, *body = head[_header_position(head) :]
    regular = sum(len(row) == len(header) for row in body) / max(len(body), 1)
    return _known_names(header), len(header) > 1 and regular > 0.5, regular


def _read_spreadsheet(content: bytes, name: str) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            about.name: book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise Refusal(f"{name} is damaged, password-protected or not a spreadsheet.") from error
    filled = {
        title: [[_spreadsheet_text(cell) for cell in row] for row in rows]
        for title, rows in sheets.items()
        if rows
    }
    # A sheet of notes beside the data is common; two sheets of data are a choice to be made.
    data = [title for title, rows in filled.items() if any(map(_known_names, rows[:_HEAD_ROWS]))]
    if len(titles := data or list(filled)) > 1:
        raise Refusal(
            f"{name} has data on several sheets: {listed(titles)}. Save each as a file of its own."
        )
    return _tidy(filled[titles[0]] if titles else [], name)


def _spreadsheet_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell)) if abs(cell) < _EXACT_DIGITS else f"{cell:.14E}"
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    return str(cell)


def _read_json_lines(content: bytes, name: str) -> Table:
    records, numbers = [], []
    for number, line in enumerate(io.StringIO(decode(content, name), newline=None), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_float=_Written)
            cells = {key.strip(): _json_text(value) for key, value in record.items()}
            "".join([*cells, *cells.values()]).encode()  # fails on half a surrogate pair
        except (ValueError, AttributeError, RecursionError) as error:
            raise Refusal(
                f'{name}, line {number}: each line must be one JSON object, such as {{"id": "1"}}.'
            ) from error
        records.append(cells)
        numbers.append(number)
    header = list(dict.fromkeys(key for record in records for key in record))
    _check_width(header, name)
    return Table(name, header, [[r.get(key, "") for key in header] for r in records], numbers)


class _Written(float):
    """A JSON number that remembers its spelling: the id 1.10 is not the id 1.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def _json_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, _Written):
        return value.spelling
    return "" if value is None or value != value else json.dumps(value, ensure_ascii=False)


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _known_names(row: list[str]) -> int:
    return len({folded(cell) for cell in row if len(cell) < 30} & _KNOWN_NAMES)


def _header_position(head: Rows) -> int:
    """The header is the first row that is as full as most are; a title or a note is emptier."""
    widths = Counter(map(_filled, head))
    usual = max(widths, key=lambda width: (widths[width], width))
    for at, row in enumerate(head):
        # R and pandas leave the name of the first column empty.
        unnamed = int(len(row) > 2 and not row[0].strip())
        if _filled(row) + unnamed >= usual or _known_names(row) >= 2:
            return at if _known_names(row) else _named_header_below(head, at)
    return 0


def _named_header_below(head: Rows, at: int) -> int:
    """A note such as "Exported on, 3 May" can be as full as a narrow table's rows."""
    return next((n for n in range(at, len(head)) if _known_names(head[n]) >= 2), at)


def _tidy(rows: Rows, name: str) -> Table:
    """Drop what is above the header, and empty rows and columns."""
    numbers = [n for n, row in enumerate(rows, start=1) if any(map(str.strip, row))]
    if not numbers:
        return Table(name, [], [], [])
    start = _header_position([rows[n - 1] for n in numbers[:_HEAD_ROWS]])
    names = [cell.strip() for cell in rows[numbers[start] - 1]]
    numbers = numbers[start + 1 :]
    body = [rows[n - 1] for n in numbers]
    for number, row in zip(numbers, body, strict=True):
        if len(row) != len(names):
            if _filled(row[len(names) :]):
                raise Refusal(
                    f"{name}, row {number} has {len(row)} cells, but the header names "
                    f"{counted(len(names), 'column')}. "
                    "A cell that holds the separator needs quotation marks around it."
                )
            row[:] = (row + [""] * len(names))[: len(names)]
    kept = [at for at, title in enumerate(names) if title or any(row[at].strip() for row in body)]
    _check_width(kept, name)
    if len(kept) < len(names):
        body = [[row[at] for at in kept] for row in body]
    header: list[str] = []
    for at in kept:
        if names[at] in header and _known_names([names[at]]):
            raise Refusal(f"{name} has two columns called {quoted(names[at])}. Rename one.")
        header.append(free_name(names[at] or f"column {at + 1}", header.__contains__))
    return Table(name, header, body, numbers)


def _check_width(columns: list[Any], name: str) -> None:
    if len(columns) > MAX_COLUMNS:
        raise Refusal(f"{name} has {len(columns):,} columns; the limit is {MAX_COLUMNS:,}.")


_READERS: dict[str, Callable[[bytes, str], Table]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), _read_csv),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), _read_spreadsheet),
    **dict.fromkeys((".jsonl", ".ndjson"), _read_json_lines),
}
EXTENSIONS = list(_READERS)
