"""Reads CSV, spreadsheets and JSON Lines, as people really save them, into a table of text."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from annotate.base.errors import Refusal
from annotate.base.wording import listed, quoted
from annotate.files import formulas
from annotate.files.layout import (
    HEAD_ROWS,
    Rows,
    check_width,
    filled,
    find_table,
    header_position,
    header_words,
)
from annotate.files.tables import Table
from annotate.files.text import decode

MAX_FILE_BYTES = 2**30
_SEPARATORS = ",;\t|"
_CHARACTERS_TO_TRY = 1_000_000  # each separator on
_EXACT_DIGITS = 1e15  # a spreadsheet rounds longer numbers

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
    text, notes = _text_of(content, name)
    start = text[:_CHARACTERS_TO_TRY]
    separator = max(_SEPARATORS, key=lambda candidate: _fit(start, candidate))
    rows: Rows = []
    try:
        rows.extend(_parse_csv(text, separator, strict=True))
        is_whole = True
    except csv.Error:
        is_whole = False
    # Tab-separated files often quote nothing, so that a quotation mark is part of the text.
    plain = _unquoted_tabs(text) if separator == "\t" and '"' in text else None
    if plain and len(rows) < len(plain):
        rows, is_whole = plain, True
    if not is_whole:
        raise Refusal(
            f"{name}, row {len(rows) + 1}: a quotation mark opens a cell but does not close it. "
            'Inside a quoted cell, write each quotation mark twice ("").'
        )
    if "'" in text:
        rows = [[c if c[:1] != "'" else formulas.unguard(c) for c in row] for row in rows]
    return find_table(rows, name, notes)


def _text_of(content: bytes, name: str) -> tuple[str, list[str]]:
    text, encoding = decode(content, name)
    is_certain = encoding.startswith("utf") or text.isascii()
    note = f"The file was read as {encoding}. If letters look wrong, save it as UTF-8."
    return text, [] if is_certain else [note]


def _parse_csv(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _unquoted_tabs(text: str) -> Rows | None:
    """Each line as a row, if all have the same number of tabs."""
    rows = [line.rstrip("\n").split("\t") for line in io.StringIO(text, newline=None)]
    return rows if len({len(row) for row in rows if filled(row)}) == 1 else None


def _fit(text: str, separator: str) -> tuple[int, bool, float]:
    """How much the text looks like a table when it is cut at this separator."""
    head = [row for row in islice(_parse_csv(text, separator), HEAD_ROWS) if filled(row)]
    if not head:
        return 0, False, 0
    header, *body = head[header_position(head) :]
    regular = sum(len(row) == len(header) for row in body) / max(len(body), 1)
    return header_words(header), len(header) > 1 and regular > 0.5, regular


def _read_spreadsheet(content: bytes, name: str) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets: dict[str, Rows] = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if about.visible == SheetVisibleEnum.Visible and sheet.height:
                cells = sheet.to_python(skip_empty_area=False)
                sheets[about.name] = [[_spreadsheet_text(cell) for cell in row] for row in cells]
    except CalamineError as error:
        raise Refusal(f"{name} is damaged, password-protected or not a spreadsheet.") from error
    if len(sheets) <= 1:
        return find_table(next(iter(sheets.values()), []), name, [])
    # A sheet of notes beside the data is common; two sheets of data are a choice to be made.
    data = [t for t, rows in sheets.items() if max(map(header_words, rows[:HEAD_ROWS])) >= 2]
    if len(data) != 1:
        titles = listed(data or sheets)
        raise Refusal(f"{name} has several sheets: {titles}. Save each as a file of its own.")
    return find_table(sheets[data[0]], name, [f"Only the sheet {quoted(data[0])} was read."])


def _spreadsheet_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell)) if abs(cell) < _EXACT_DIGITS else f"{cell:.14E}"
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    return str(cell)


def _read_json_lines(content: bytes, name: str) -> Table:
    text, notes = _text_of(content, name)
    records, numbers = [], []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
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
    check_width(header, name)
    return Table(
        name, header, [[r.get(key, "") for key in header] for r in records], numbers, notes
    )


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


_READERS: dict[str, Callable[[bytes, str], Table]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), _read_csv),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), _read_spreadsheet),
    **dict.fromkeys((".jsonl", ".ndjson"), _read_json_lines),
}
EXTENSIONS = list(_READERS)
