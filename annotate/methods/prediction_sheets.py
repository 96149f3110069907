"""Brings a sheet of predictions, long or wide, with foreign labels or scores, into one shape."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import scoring
from annotate.base.errors import Refusal
from annotate.base.pairs import split_pair
from annotate.base.wording import counted, listed, plain, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.matching import as_number, meaning
from annotate.codebook.spec import ONE_CATEGORY
from annotate.codebook.values import NONE_CHOSEN
from annotate.corpus import queries as corpus
from annotate.corpus.answer_rows import AnswerOptions
from annotate.files.tables import Table, folded
from annotate.methods.cuts import checked_cut_points, read_cut_points
from annotate.methods.dictionaries.scale import scale_towards
from annotate.projects.models import Project

_NO_METHODS = ("text", "gold", "gold label", "question", "document", "position", "split")
_GAPS = ("", "na", "nan", "n/a", "#n/a")
_MOST_STEPS = 12  # of a numbered scale; more numbers than this are scores
_AROUND_A_LABEL = " \t\r\n.!\"'“”*`"


@dataclass(frozen=True)
class PredictionOptions(AnswerOptions):
    methods: str = ""  # of a wide sheet: its methods' columns, with commas between
    score: str | None = None
    mapping: Sequence[str] = ()  # each as FOREIGN=CODE, or FOREIGN=(none) for no answer
    cuts: str = ""  # with commas between: one fewer than the categories on the scale
    high: str = ""  # the category that the highest scores mean
    note: str = ""


class _Cell(NamedTuple):
    row: int
    method: str
    question: str
    label: str
    score: str


class PredictionSheet:
    def __init__(self, project: Project, table: Table, options: PredictionOptions) -> None:
        self.project, self.table = project, table
        self.options = options = options.guessed_for(table, "method")
        self.score = options.score or table.guess("score")
        pairs = (split_pair(pair, "POS=pos", at_last=True) for pair in options.mapping)
        self.mapping = {meaning(foreign): code for foreign, code in pairs}
        self.domain = cache(self._domain)
        self.read = cache(self._read)
        is_long = options.source or options.label or self.score or table.candidates("prediction")
        self.columns = self._method_columns() if options.methods or not is_long else []

    def long(self) -> tuple[Table, AnswerOptions]:
        """With the columns unit, method, question, label and score, and labels of the codebook."""
        table, options = self.table, self.options
        if not options.unit or not (self.columns or options.label or self.score):
            return table, options  # the reader says which column is missing
        if not (self.columns or options.source or options.name):
            return table, options
        if self.foreign and not options.keep_unknown:
            table.refuse_if_any([*self._foreign_in_words(), _ADVICE])
        units = table.cells(options.unit)
        rows = [[units[c.row], c.method, c.question, c.label, c.score] for c in self._translated]
        numbers = [table.row_numbers[cell.row] for cell in self._translated]
        header = ["unit", "method", "question", "label", "score"]
        return Table(table.name, header, rows, numbers), replace(
            options, unit="unit", source="method", label="label", keep_unknown=True
        )

    @cached_property
    def foreign(self) -> Counter[str]:
        """The labels that are no category, and that the mapping does not cover."""
        return Counter(cell.label for cell in self._translated if self._is_foreign(cell))

    @cached_property
    def mappable(self) -> Counter[str]:
        """The labels to ask about: foreign words, and all of a foreign numbering."""
        found: Counter[str] = Counter()
        for (_, question), cells in self._by_method.items():
            labels = Counter(cell.label for cell in cells)
            foreign = [label for label in labels if self.read(question, label) is None]
            numbers = self._foreign_numbering(question, labels)
            asked = [*numbers, *(label for label in foreign if as_number(label) is None)]
            found.update({label: labels[label] for label in asked})
        return found

    @cached_property
    def cut(self) -> list[str]:
        """The methods whose numbers are scores. Numbers that are categories come second."""
        if not self.options.cuts:
            return []
        numeric, foreign = [], []
        for (method, question), cells in self._by_method.items():
            given = _given(cells)
            if all(as_number(label) is not None for label in given):
                numeric.append(method)
                if not given or any(self.read(question, label) is None for label in given):
                    foreign.append(method)
        if not numeric:
            raise Refusal(
                f"{self.table.name} has labels for every method, so the cut points have no use. "
                "Leave them out, or choose the column of scores as the label."
            )
        return foreign or numeric

    @cached_property
    def _by_method(self) -> dict[tuple[str, str], list[_Cell]]:
        found = defaultdict(list)
        for cell in self._cells():
            found[cell.method, cell.question].append(cell)
        return found

    @cached_property
    def _translated(self) -> list[_Cell]:
        return [cell for cells in self._by_method.values() for cell in self._of_one_method(cells)]

    def _of_one_method(self, cells: list[_Cell]) -> Iterator[_Cell]:
        method, question, given = cells[0].method, cells[0].question, _given(cells)
        if method in self.cut:
            scores = [cell.label if given else cell.score for cell in cells]
            for cell, score, code in zip(cells, scores, self._cut(question, scores), strict=True):
                yield cell._replace(label=code, score="" if plain(score) in _GAPS else score)
        elif not given and any(plain(cell.score) not in _GAPS for cell in cells):
            raise Refusal(
                f"{self.table.name} has scores for {quoted(method)}, and no labels. "
                "Give cut points (--cuts)."
            )
        else:
            self._require_whole_numbering(method, question, given)
            for cell in cells:
                meant = self.read(question, cell.label)
                yield cell if meant is None else cell._replace(label=meant)

    def _foreign_numbering(self, question: str, labels: Iterable[str]) -> list[str]:
        """A few whole numbers, of which one is no code. The others may then be codes by chance."""
        numbers = {label: n for label in labels if (n := as_number(label)) is not None}
        are_labels = len(numbers) <= _MOST_STEPS and all(n == int(n) for n in numbers.values())
        is_foreign = None in map(self.domain(question).matcher.find, numbers)
        return sorted(numbers, key=numbers.__getitem__) if are_labels and is_foreign else []

    def _require_whole_numbering(self, method: str, question: str, given: set[str]) -> None:
        answers = [label for label in given if self.read(question, label)]
        numbers = self._foreign_numbering(question, answers)
        self._refuse_a_mapping_for_another(method, question, given)
        if unmapped := [label for label in numbers if meaning(label) not in self.mapping]:
            raise Refusal(
                f"{quoted(method)} gives {listed(numbers)}, which is not the codebook's numbering. "
                f"Say what {listed(unmapped)} mean too."
            )

    def _refuse_a_mapping_for_another(self, method: str, question: str, given: set[str]) -> None:
        """One mapping serves the whole file, and would spoil a method that uses the codes."""
        find = self.domain(question).matcher.find
        remapped = [
            label
            for label in sorted(given & self.mappable.keys())
            if (category := find(label)) and category.code != self.read(question, label)
        ]
        if remapped and not self._foreign_numbering(question, given):
            raise Refusal(
                f"The mapping would also change {listed(remapped)} for {quoted(method)}, which "
                "seems to use the codebook's codes. Import these methods one at a time."
            )

    def _cut(self, question: str, scores: list[str]) -> list[str]:
        domain, high = self.domain(question), self.options.high
        scale = scale_towards(
            codebook.current_spec(domain.question), high and str(domain.read(high))
        )
        points = checked_cut_points(read_cut_points(self.options.cuts), scale)
        numbers = list(map(as_number, scores))
        positions = scoring.cut([float(number or 0) for number in numbers], points)
        return ["" if n is None else scale[at] for n, at in zip(numbers, positions, strict=True)]

    def _read(self, question: str, label: str) -> str | None:
        """A category's code, "" for no answer, or None for a foreign label."""
        domain = self.domain(question)
        if (mapped := self.mapping.get(meaning(label))) is not None:
            return "" if mapped == NONE_CHOSEN else str(domain.read(mapped))
        category = domain.matcher.find(label) or domain.matcher.find(label.strip(_AROUND_A_LABEL))
        return category.code if category else "" if plain(label) in _GAPS else None

    def _is_foreign(self, cell: _Cell) -> bool:
        return bool(cell.label) and self.domain(cell.question).matcher.find(cell.label) is None

    def _foreign_in_words(self) -> Iterator[str]:
        first = {cell.label: cell for cell in reversed(self._translated)}
        for label, n in self.foreign.most_common(6):
            cell = first[label]
            codes = listed(self.domain(cell.question).matcher.codes)
            yield (
                f"row {self.table.row_numbers[cell.row]}, method {quoted(cell.method)}: "
                f"{quoted(label)} is not one of the categories {codes} ({counted(n, 'time')})"
            )
        if len(self.foreign) > 6:
            yield f"and {counted(len(self.foreign) - 6, 'other label')}"

    def _cells(self) -> Iterator[_Cell]:
        table, options = self.table, self.options

        def column(name: str | None, otherwise: str = "") -> list[str]:
            return table.cells(name) if name else [otherwise] * len(table.rows)

        wanted = options.question or ""
        questions = column(table.guess("question"), wanted)
        code = {
            q: self.domain(q).question.code
            for q in set(questions)
            if not wanted or plain(q) == plain(wanted)
        }
        sides = [(column(None, name), column(name), column(None)) for name in self.columns]
        score = None if self.score == options.label else self.score
        sides = sides or [
            (column(options.source, options.name), column(options.label), column(score))
        ]
        for methods, labels, scores in sides:
            for row, question in enumerate(questions):
                if question in code:
                    yield _Cell(row, methods[row], code[question], labels[row], scores[row])

    def _domain(self, question: str) -> Domain:
        known = {plain(q.code): q.code for q in self.project.questions.all()}
        return Domain(
            codebook.get_question(self.project, known.get(plain(question), question), ONE_CATEGORY)
        )

    def _method_columns(self) -> list[str]:
        """Unless they are named: all but the ids, the text, gold and the corpus's own metadata."""
        table = self.table
        if named := [name.strip() for name in self.options.methods.split(",") if name.strip()]:
            return [table.header[table.find(name)] for name in named]
        metadata = (folded(column.name) for column in corpus.columns(self.project))
        taken = {*_NO_METHODS, *metadata, folded(self.options.unit or "")}
        return [
            name for name in table.header if folded(name) not in taken and any(table.cells(name))
        ]


def _given(cells: list[_Cell]) -> set[str]:
    return {label for label in {cell.label for cell in cells} if plain(label) not in _GAPS}


_ADVICE = (
    "Map such labels to categories (--map), give cut points if they are scores (--cuts), or keep "
    "unknown labels as answers that count as wrong. If a column is no method, name those that are "
    "(--methods)."
)
