"""Turns a table into documents and units, and finds all that is wrong with it. Writes nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.corpus.cutting import cut_text
from annotate.corpus.models import Cut
from annotate.files.layout import header_words
from annotate.files.tables import Table

MAX_TEXT_LENGTH = 2_000_000
MAX_ID_LENGTH = 200
_ROWS_TO_GUESS_FROM = 500
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d+")


@dataclass(frozen=True)
class UnitOptions:
    """A column that is None is guessed; one that is empty is not used."""

    id: str | None = None
    text: str | None = None
    document: str | None = None
    split: str = Cut.NONE
    language: str = "en"

    def guessed_for(self, table: Table) -> "UnitOptions":
        text = self.text or table.guess("text") or _longest_column(table, but=self.id)
        id_column, document = self.id, self.document
        if id_column is None:
            id_column = table.guess("id") or _identifying_column(table, but=(text, document))
        if document is None:
            found = table.guess("document")
            document = "" if self.split or found in (text, id_column) else found
        return replace(self, id=id_column or "", text=text, document=document or "")


@dataclass(slots=True)
class PlannedUnit:
    key: str
    position: int
    text: str
    metadata: dict[str, str]
    row: int


@dataclass(slots=True)
class PlannedDocument:
    key: str
    text: str
    metadata: dict[str, str]
    units: list[PlannedUnit]


@dataclass
class Plan:
    options: UnitOptions
    columns: list[str]  # of metadata
    documents: list[PlannedDocument] = field(default_factory=list)
    empty_rows: list[int] = field(default_factory=list)


def plan_units(table: Table, options: UnitOptions) -> Plan:
    options = options.guessed_for(table)
    if options.split not in Cut.values:
        raise Refusal(f"Texts split into sentences or paragraphs, not {quoted(options.split)}.")
    if options.split and options.document:
        raise Refusal("Either split each row into units, or group rows into documents: not both.")
    if len((options.text or "").split()) > 3 and not header_words(table.header):
        raise Refusal(
            f"{table.name} starts with {quoted(options.text)}, which looks like a text. "
            "Add a first row that names the columns, such as id and text."
        )
    table.require_distinct([options.id, options.text, options.document])
    roles = [options.id, options.text, options.document]
    positions = _given_positions(table, options)
    if positions:
        roles.append(table.guess("position"))
    taken = {table.find(name) for name in roles if name}
    others = [(at, name) for at, name in enumerate(table.header) if at not in taken]
    plan = Plan(options, [name for _, name in others])

    whole = []
    for row, key, text in _checked_rows(table, options):
        if not text:
            plan.empty_rows.append(table.row_numbers[row])
            continue
        cells = table.rows[row]
        metadata = {name: value for at, name in others if (value := cells[at].strip())}
        whole.append(PlannedUnit(key, positions[row] if positions else 1, text, metadata, row))
    if not whole:
        raise Refusal(f"The column {quoted(options.text)} of {table.name} has no text in it.")
    if options.document:
        plan.documents = _group(whole, table, options.document, numbered=bool(positions))
    else:
        plan.documents = [_cut(unit, options) for unit in whole]
    return plan


def preview_units(table: Table, options: UnitOptions, count: int = 6) -> list[PlannedUnit]:
    """The first units that an import would make."""
    head = replace(table, rows=table.rows[:count], row_numbers=table.row_numbers[:count])
    documents = plan_units(head, options).documents
    return [unit for document in documents for unit in document.units][:count]


def _checked_rows(table: Table, options: UnitOptions) -> Iterator[tuple[int, str, str]]:
    texts = table.cells(options.text or "")
    stem = Path(table.name).name.split(".")[0][:100]
    keys = table.cells(options.id) if options.id else [f"{stem}-{n + 1}" for n in range(len(texts))]
    first_row: dict[str, int] = {}
    problems = []
    for row, (key, text) in enumerate(zip(keys, texts, strict=True)):
        if text and (problem := _id_problem(key)):
            problems.append(f"{table.where(row, options.id or '')}: {problem}")
        elif text and first_row.setdefault(key, row) != row:
            problems.append(
                f"{table.where(row, options.id or '')}: the id {quoted(key)} is also in row "
                f"{table.row_numbers[first_row[key]]}. Every row needs an id of its own"
            )
        if len(text) > MAX_TEXT_LENGTH:
            where = table.where(row, options.text or "")
            problems.append(f"{where}: the text has more than {MAX_TEXT_LENGTH:,} characters")
        yield row, key, text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    table.refuse_if_any(problems)


def _id_problem(key: str) -> str | None:
    if not key:
        return "the id is empty"
    if len(key) > MAX_ID_LENGTH:
        return f"the id has more than {MAX_ID_LENGTH} characters"
    if "E+" in key and _ROUNDED_ID.fullmatch(key):
        return f"a spreadsheet has rounded the id to {key}. Format the column as text"
    return None


def _cut(whole: PlannedUnit, options: UnitOptions) -> PlannedDocument:
    units = [whole]
    if options.split:
        pieces = cut_text(whole.text, options.split, options.language)
        units = [
            PlannedUnit(f"{whole.key}_{position}", position, text, whole.metadata, whole.row)
            for position, text in enumerate(pieces, start=1)
        ]
    return PlannedDocument(whole.key, whole.text, whole.metadata, units)


def _group(
    units: list[PlannedUnit], table: Table, column: str, *, numbered: bool
) -> list[PlannedDocument]:
    keys = table.cells(column)
    groups: dict[str, list[PlannedUnit]] = {}
    problems = []
    for unit in units:
        groups.setdefault(keys[unit.row], []).append(unit)
        if problem := _id_problem(keys[unit.row]):
            problems.append(f"{table.where(unit.row, column)}: {problem}")
    table.refuse_if_any(problems)
    documents = []
    for key, members in groups.items():
        if numbered:
            members.sort(key=lambda unit: unit.position)
        else:
            for position, unit in enumerate(members, start=1):
                unit.position = position
        shared = {
            name: value
            for name, value in members[0].metadata.items()
            if all(unit.metadata.get(name) == value for unit in members)
        }
        documents.append(PlannedDocument(key, "\n".join(u.text for u in members), shared, members))
    return documents


def _given_positions(table: Table, options: UnitOptions) -> list[int] | None:
    """The file's own numbering of units within documents, if it has a usable one."""
    column = table.guess("position")
    if not options.document or column in (None, options.id, options.text, options.document):
        return None
    cells = table.cells(column or "")
    if not all(re.fullmatch(r"[0-9]{1,9}(\.0+)?", cell) for cell in cells):
        return None
    positions = [int(float(cell)) for cell in cells]
    places = set(zip(table.cells(options.document), positions, strict=True))
    return positions if len(places) == len(positions) else None


def _longest_column(table: Table, but: str | None) -> str:
    head = table.rows[:_ROWS_TO_GUESS_FROM]
    lengths = {name: sum(len(row[at]) for row in head) for at, name in enumerate(table.header)}
    return max(lengths, key=lambda name: -1 if name == but else lengths[name])


def _identifying_column(table: Table, but: tuple[str | None, ...]) -> str | None:
    """A column named like an id, or else the first one, if it tells all rows apart."""
    named = [name for name in table.header if re.search(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$", name)]
    for name in [*named, table.header[0]]:
        cells = table.cells(name)
        if name not in but and len(set(cells)) == len(cells) and not any(map(_id_problem, cells)):
            return name
    return None
