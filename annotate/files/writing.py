"""Writes rows as CSV, xlsx or JSON Lines, in pieces that can be streamed."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotate.base.errors import Refusal
from annotate.base.sql import chunks
from annotate.base.wording import free_name, quoted
from annotate.files import formulas

Cell = str | int | float | None

FORMAT_NAMES = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl; charset=utf-8",
}


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]

    @property
    def header(self) -> list[str]:
        """The column names, with a number added to any that repeats an earlier one."""
        names: dict[str, None] = {}
        for column in self.columns:
            names[free_name(column, names.__contains__)] = None
        return list(names)


def encode(sheet: Sheet, extension: str) -> Iterator[bytes]:
    """Anything that would be refused is refused here, before the first byte is sent."""
    if extension not in CONTENT_TYPES:
        raise Refusal(f"The format must be csv, xlsx or jsonl, not {quoted(extension)}.")
    return {"csv": _csv, "xlsx": _xlsx, "jsonl": _json_lines}[extension](sheet)


def save(sheet: Sheet, path: Path) -> None:
    pieces = encode(sheet, path.suffix.lower().removeprefix("."))
    with path.open("wb") as file:
        file.writelines(pieces)


def download(sheet: Sheet, stem: str, extension: str) -> StreamingHttpResponse:
    pieces = encode(sheet, extension)
    disposition = content_disposition_header(True, f"{stem}.{extension}")
    return StreamingHttpResponse(
        pieces, content_type=CONTENT_TYPES[extension], headers={"Content-Disposition": disposition}
    )


def _csv(sheet: Sheet) -> Iterator[bytes]:
    def lines(rows: Iterable[Sequence[Cell]]) -> str:
        text = io.StringIO()
        csv.writer(text).writerows(
            [formulas.guard(cell) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )
        return text.getvalue()

    yield lines([sheet.header]).encode("utf-8-sig")  # the mark tells Excel that this is UTF-8
    for rows in chunks(sheet.rows):
        yield lines(rows).encode()


def _json_lines(sheet: Sheet) -> Iterator[bytes]:
    header, to_json = sheet.header, json.JSONEncoder(ensure_ascii=False).encode
    for rows in chunks(sheet.rows):
        yield "".join(to_json(dict(zip(header, row, strict=True))) + "\n" for row in rows).encode()


def _xlsx(sheet: Sheet) -> Iterator[bytes]:
    import xlsxwriter

    header, content = sheet.header, io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        page, bold = book.add_worksheet(), book.add_format({"bold": True})
        page.freeze_panes(1, 0)
        for column, name in enumerate(header):
            page.write_string(0, column, name, bold)
        for number, row in enumerate(sheet.rows, start=1):
            for column, cell in enumerate(row):
                write = page.write_string if isinstance(cell, str) else page.write_number
                if cell is not None and write(number, column, cell):
                    raise Refusal(
                        f"Row {number + 1:,}, column {quoted(header[column])} does not fit: xlsx "
                        "holds 32,767 characters a cell and 1,048,576 rows. Choose another format."
                    )
    return iter([content.getvalue()])
