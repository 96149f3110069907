"""Imports units with known answers: texts of their own, or units of the corpus by id."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.db import transaction

from annotate.base import sql
from annotate.base.errors import Refusal
from annotate.base.staging import Progress, no_progress
from annotate.base.wording import checked_name, counted, listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.matching import has_decimal_commas
from annotate.codebook.spec import MEASURED
from annotate.codebook.values import as_json
from annotate.coding import known
from annotate.coding.models import KnownUnit
from annotate.corpus import queries as corpus
from annotate.corpus.models import Unit
from annotate.files.tables import Table, folded
from annotate.projects import audit
from annotate.projects.models import Project, User

MAX_ROWS = 20_000


@dataclass(frozen=True)
class KnownOptions:
    """A column that is None is guessed."""

    id: str | None = None
    text: str | None = None  # without it, the ids are those of the corpus
    label: str | None = None  # without it, a column for each question, named by its code
    explanation: str | None = None
    sets: str | None = None  # the column that names each row's set
    question: str | None = None
    name: str = ""  # of the set; by default the file's

    def guessed_for(self, table: Table) -> "KnownOptions":
        roles = {"id": "id", "text": "text", "label": "gold", "explanation": "explanation"}
        guessed: dict[str, Any] = {
            name: table.guess(role) for name, role in {**roles, "sets": "set"}.items()
        }
        return replace(self, **{n: c for n, c in guessed.items() if getattr(self, n) is None})


def import_known(
    *,
    project: Project,
    table: Table,
    options: KnownOptions,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    """A unit that its set already has gets the file's answers and explanation."""
    if len(table.rows) > MAX_ROWS:
        raise Refusal(f"{table.name} has more than {MAX_ROWS:,} rows of known units.")
    units = _Reader(project, table, options.guessed_for(table)).read()
    fields = ["unit", "text", "before", "after", "metadata", "answers", "explanation"]
    sizes = Counter(unit.set_name for unit in units)
    with transaction.atomic():
        n_before = project.known_units.count()
        KnownUnit.objects.bulk_create(
            units,
            update_conflicts=True,
            unique_fields=["project", "set_name", "key"],
            update_fields=fields,
        )
        if max(known.sets(project).values()) > known.MAX_IN_A_SET:
            raise Refusal(f"A set holds at most {known.MAX_IN_A_SET:,} known units.")
        n_updated = len(units) - (project.known_units.count() - n_before)
        audit.record(project, by, "known_units.imported", file=table.name, units=len(units))
    into = listed(f"{quoted(name)} ({n:,})" for name, n in sizes.items())
    again = f" Of them, {n_updated:,} replace earlier ones of the same id." if n_updated else ""
    return f"Imported {counted(len(units), 'known unit')} into {into}.{again}"


class _Reader:
    def __init__(self, project: Project, table: Table, options: KnownOptions) -> None:
        self.project, self.table, self.options = project, table, options
        self.problems: list[str] = []
        if not (options.text or options.id):
            raise Refusal(
                f"{table.name} needs a column “text”, or a column “id” with ids from the corpus. "
                f"It has: {listed(table.header)}."
            )
        table.require_distinct([options.id, options.text, options.label, options.explanation])

    def read(self) -> list[KnownUnit]:
        table, options = self.table, self.options
        default_set = options.name or table.name.split(".")[0][:90].strip() or "known"
        columns = {
            column.key: table.cells(name)
            for column in corpus.columns(self.project)
            for name in table.header
            if folded(name) == folded(column.name)
        }
        keys = self._cells(options.id) if options.id else list(map(str, table.row_numbers))
        originals = self._originals(keys)
        texts, sets, explanations = map(
            self._cells, (options.text, options.sets, options.explanation)
        )
        before, after = (self._cells(table.guess(side)) for side in ("before", "after"))
        found: dict[tuple[str, str], KnownUnit] = {}
        for row, (key, answers) in enumerate(zip(keys, self._answers(), strict=True)):
            original = originals.get(key)
            if original and texts[row] in ("", original.text.strip()):
                content = known.copy_of(original)
            else:
                content = {"text": texts[row], "before": before[row], "after": after[row]}
                content["metadata"] = {name: cells[row] for name, cells in columns.items()}
            name = checked_name(sets[row] or default_set, of="set")
            where = f"row {table.row_numbers[row]}"
            if not content["text"]:
                self.problems.append(
                    f"{where}: it has no text, and no unit has the id {quoted(key)}"
                )
            if not 0 < len(key) <= 200 or (name, key) in found:
                self.problems.append(f"{where}: it needs an id of its own, not {quoted(key)}")
            found[name, key] = KnownUnit(
                project=self.project,
                set_name=name,
                key=key,
                answers=answers,
                explanation=explanations[row],
                **content,
            )
        table.refuse_if_any(self.problems)
        return list(found.values())

    def _originals(self, keys: list[str]) -> dict[str, Unit]:
        units = corpus.units(self.project).order_by()
        return {u.key: u for chunk in sql.chunks(keys) for u in units.filter(key__in=chunk)}

    def _answers(self) -> list[dict[str, object]]:
        table, options = self.table, self.options
        columns = {
            name: question
            for question in codebook.questions(self.project, MEASURED)
            for name in table.header
            if folded(name) == folded(question.code)
        }
        if options.label and options.label not in columns:
            columns = {
                options.label: codebook.get_question(self.project, options.question, MEASURED)
            }
        if not columns:
            raise Refusal(
                f"{table.name} needs a column “label”, or a column for each question, named by "
                f"its code. It has: {listed(table.header)}."
            )
        found: list[dict[str, object]] = [{} for _ in table.rows]
        for column, question in columns.items():
            domain, cells = Domain(question), table.cells(column)
            read = partial(domain.read, beside_decimal_commas=has_decimal_commas(cells))
            for row, cell in enumerate(cells):
                try:
                    found[row] |= {question.code: as_json(read(cell))} if cell else {}
                except Refusal as refusal:
                    self.problems.append(f"{table.where(row, column)}: {refusal}")
                    found[row][question.code] = None
        self.problems += [
            f"row {number}: it has no answer"
            for number, answers in zip(table.row_numbers, found, strict=True)
            if not answers
        ]
        return found

    def _cells(self, column: str | None) -> list[str]:
        return self.table.cells(column) if column else [""] * len(self.table.rows)
