"""Reads a table of answers about units. Labels, gold and predictions all come through it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from annotate.base.errors import Refusal
from annotate.base.wording import MAX_NAME_LENGTH, counted, listed, plain, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.matching import has_decimal_commas
from annotate.codebook.spec import ANY_TYPE, MEASURED, ONE_CATEGORY
from annotate.codebook.values import Stored
from annotate.corpus import queries
from annotate.files.tables import Table, folded
from annotate.projects.models import Project

_LABEL_ROLE = {"coder": "label", "method": "prediction", None: "gold"}
TYPES = {"coder": ANY_TYPE, "method": ONE_CATEGORY, None: MEASURED}


@dataclass(frozen=True)
class AnswerOptions:
    """A column that is None is guessed."""

    unit: str | None = None
    source: str | None = None  # the column that names the coder or the method
    label: str | None = None
    question: str | None = None  # its code, for a file without a question column
    name: str = ""  # of the round; or of the method, for a file without a method column
    keep_unknown: bool = False
    skip_unknown_ids: bool = False

    def guessed_for(self, table: Table, source_role: str | None) -> Self:
        label = self.label or table.guess(_LABEL_ROLE[source_role])
        if label is None and self.question:
            label = next((c for c in table.header if folded(c) == folded(self.question)), None)
        source = self.source
        if source is None and source_role:
            source = table.guess(source_role)
        return replace(self, unit=self.unit or table.guess("unit"), source=source, label=label)


class AnswerRow(NamedTuple):
    unit_id: int
    source: str
    question_id: int
    stored: Stored
    cell: str  # the label as it was written
    score: float | None


@dataclass
class Answers:
    rows: list[AnswerRow] = field(default_factory=list)
    n_repeated: int = 0
    n_empty: int = 0
    n_unwanted: int = 0
    unknown_ids: dict[int, str] = field(default_factory=dict)  # by row number

    @property
    def skipped(self) -> str:
        reasons = {
            "that repeated another": self.n_repeated,
            "without a label": self.n_empty,
            "of other questions or rounds": self.n_unwanted,
            f"with ids that no unit has: {listed(dict.fromkeys(self.unknown_ids.values()))}": len(
                self.unknown_ids
            ),
        }
        return "".join(f" Skipped {counted(n, 'row')} {why}." for why, n in reasons.items() if n)


def read_answers(
    project: Project, table: Table, options: AnswerOptions, *, source_role: str | None
) -> Answers:
    """`source_role` is "coder", "method" or None. Only a method's empty answers are kept."""
    options = options.guessed_for(table, source_role)
    is_method = source_role == "method"
    needed = {"unit": options.unit, "label": options.label}
    if source_role and not (is_method and options.name and not options.source):
        needed[source_role] = options.source
    for role, column in needed.items():
        if not column:
            rivals = table.candidates(_LABEL_ROLE[source_role] if role == "label" else role)
            cause = (
                f"has several columns that could hold the {role}: {listed(rivals)}"
                if rivals
                else f"has no column {quoted(role)}, only {listed(table.header)}"
            )
            raise Refusal(
                f"{table.name} {cause}. It needs one row a label. "
                f"If it has that, say which column holds the {role} (--{role} COLUMN)."
            )
    table.require_distinct(needed.values())
    reader = _Reader(project, table, options, source_role)
    sources = reader.sources(options.source if source_role in needed else None)
    answers = reader.read(
        sources, _in_round(table, options.name if source_role == "coder" else None)
    )
    table.refuse_if_any(reader.problems())
    if not answers.rows:
        raise Refusal(f"{table.name} has no labels to import.{answers.skipped}")
    return answers


def _in_round(table: Table, name: str | None) -> list[bool]:
    """Which rows of labels are of the named round. A file of several is never pooled into one."""
    column = None if name is None else table.guess("round")
    rounds = table.cells(column) if column else []
    if len(set(rounds)) <= 1:
        return [True] * len(table.rows)
    if name not in rounds:
        raise Refusal(
            f"{table.name} holds several rounds: {listed(dict.fromkeys(rounds))}. Import them one "
            "at a time, by giving one of these as the name of the round."
        )
    return [round == name for round in rounds]


class _Reader:
    def __init__(
        self, project: Project, table: Table, options: AnswerOptions, source_role: str | None
    ) -> None:
        self.project, self.table, self.options = project, table, options
        self.is_method, self.types = source_role == "method", TYPES[source_role]
        self._read: dict[tuple[Domain, str], Stored] = {}
        self.unit_column, self.label_column = options.unit or "", options.label or ""
        # One fault usually runs through many rows, and is reported once with their number.
        self._faults: dict[tuple[str, str], list[int]] = {}

    @cached_property
    def _has_commas(self) -> bool:
        return has_decimal_commas(set(self.table.cells(self.label_column)))

    def problems(self) -> list[str]:
        return [
            f"{self.table.where(rows[0], column)}: {cause}"
            + (f" (and in {counted(len(rows) - 1, 'more row')})" if len(rows) > 1 else "")
            for (column, cause), rows in self._faults.items()
        ]

    def sources(self, column: str | None) -> list[str]:
        """Each row's coder or method. "Anna" and "anna" are one, under the first spelling."""
        if column is None:
            return [self.options.name if self.is_method else ""] * len(self.table.rows)
        spellings: dict[str, str] = {}
        cells = self.table.cells(column)
        same = {name: spellings.setdefault(plain(name), name) for name in dict.fromkeys(cells)}
        names = [same[name] for name in cells]
        bad = {n for n in same if not (0 < len(n) <= MAX_NAME_LENGTH and plain(n).isprintable())}
        for row, name in enumerate(cells):
            if name in bad:
                self._fault(row, column, f"a name needs 1 to {MAX_NAME_LENGTH} visible characters")
        return names

    def read(self, sources: list[str], wanted: list[bool]) -> Answers:
        answers = Answers()
        first: dict[tuple[int, str, int], tuple[int, AnswerRow]] = {}
        columns = zip(
            self._unit_ids(answers),
            sources,
            self._domains(),
            self.table.cells(self.label_column),
            self._scores(),
            strict=True,
        )
        for row, (unit_id, source, domain, cell, score) in enumerate(columns):
            if domain is None or not wanted[row]:
                answers.n_unwanted += 1
            elif not cell and not self.is_method:
                answers.n_empty += 1
            elif unit_id is not None:
                stored = self._read.get((domain, cell)) or self._answer(row, domain, cell)
                answer = AnswerRow(unit_id, source, domain.question.pk, stored, cell, score)
                earlier_row, earlier = first.setdefault(answer[:3], (row, answer))
                if earlier is answer:
                    answers.rows.append(answer)
                elif (earlier.stored, earlier.score) == (stored, score):
                    answers.n_repeated += 1
                else:
                    cause = f"row {self.table.row_numbers[earlier_row]} gives this unit another"
                    whose = f" from {quoted(source)}" if source else ""
                    self._fault(row, self.label_column, f"{cause} answer{whose}")
        return answers

    def _answer(self, row: int, domain: Domain, cell: str) -> Stored:
        try:
            stored = domain.stored(
                domain.read(cell, beside_decimal_commas=self._has_commas) if cell else None
            )
        except Refusal as refusal:
            stored = Stored()
            if not (self.is_method and self.options.keep_unknown):
                self._fault(row, self.label_column, str(refusal).removesuffix("."))
                return stored
        return self._read.setdefault((domain, cell), stored)

    def _unit_ids(self, answers: Answers) -> Iterator[int | None]:
        known = dict(queries.units(self.project).order_by().values_list("key", "pk"))
        if not known:
            raise Refusal("The project has no units yet. Import the corpus first.")
        for row, key in enumerate(self.table.cells(self.unit_column)):
            # pandas writes the id 17 as 17.0 when its column has a gap.
            unit_id = known.get(key) or known.get(key.removesuffix(".0"))
            if unit_id is None and self.options.skip_unknown_ids:
                answers.unknown_ids[self.table.row_numbers[row]] = key
            elif unit_id is None:
                self._fault(row, self.unit_column, f"no unit has the id {quoted(key)}")
            yield unit_id

    def _domains(self) -> list[Domain | None]:
        """For each row that of its question, or None if that question is not wanted."""
        column, wanted = self.table.guess("question"), self.options.question
        if column is None:
            question = codebook.get_question(self.project, wanted, self.types)
            return [Domain(question)] * len(self.table.rows)
        only = codebook.get_question(self.project, wanted, self.types) if wanted else None
        by_code = {
            question.code.casefold(): Domain(question) if question.type in self.types else None
            for question in ([only] if only else self.project.questions.all())
        }
        codes = self.table.cells(column)
        for row, code in enumerate(codes):
            if not only and code.casefold() not in by_code:
                self._fault(row, column, f"the codebook has no question {quoted(code)}")
        return [by_code.get(code.casefold()) for code in codes]

    def _scores(self) -> Iterator[float | None]:
        column = self.table.guess("score") if self.is_method else None
        if column is None or column == self.label_column:
            yield from [None] * len(self.table.rows)
            return
        for row, cell in enumerate(self.table.cells(column)):
            try:
                score = (
                    math.nan
                    if cell.upper() in ("", "NA")
                    else float(cell.replace(",", ".").replace("−", "-"))
                )
            except ValueError:
                score = math.nan
                self._fault(row, column, f"{quoted(cell)} is not a number")
            yield score if math.isfinite(score) else None

    def _fault(self, row: int, column: str, cause: str) -> None:
        self._faults.setdefault((column, cause), []).append(row)
