"""The project's data as tables, under the column names that imports use."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db.models import Q
from django.http import QueryDict, StreamingHttpResponse

from annotate.base import sql
from annotate.base.errors import NotFound
from annotate.base.wording import listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.models import Question
from annotate.coding import queries as coding
from annotate.coding import ratings
from annotate.coding.blind import before_showing_labels
from annotate.coding.models import Round
from annotate.corpus import queries as corpus
from annotate.corpus.models import Unit
from annotate.files import writing
from annotate.files.writing import Cell, Sheet
from annotate.gold import queries as gold
from annotate.methods import queries as methods
from annotate.projects.models import Member, Project
from annotate.projects.queries import member_names

Rows = Iterator[Sequence[Cell]]


@dataclass(frozen=True)
class Scope:
    project: Project
    question: str | None = None
    rounds: Sequence[str] = ()
    release: int | str | None = None

    def one_question(self) -> Question | None:
        return codebook.get_question(self.project, self.question) if self.question else None


@dataclass(frozen=True)
class Export:
    sheet: Sheet
    reveals: Sequence[Round] = ()  # the rounds whose labels can be read from it


def export(kind: str, scope: Scope) -> Export:
    if kind not in KINDS:
        raise NotFound(f"There is no export {quoted(kind)}, only {listed(KINDS)}.")
    return KINDS[kind](scope)


def download(kind: str, extension: str, query: QueryDict, viewer: Member) -> StreamingHttpResponse:
    project = viewer.project
    scope = Scope(project, query.get("question"), query.getlist("round"), query.get("release"))
    made = export(kind, scope)
    before_showing_labels(viewer, made.reveals)
    return writing.download(made.sheet, f"{project.slug}-{kind}", extension)


def _units(scope: Scope) -> Export:
    columns = corpus.columns(scope.project)
    units = corpus.units(scope.project).values_list(
        "key", "text", "document__key", "position", "excluded", "metadata"
    )
    header = ["id", "text", "document", "position", *(column.name for column in columns)]
    if units.filter(excluded=True).exists():
        header.append("excluded")

    def rows() -> Rows:
        for *own, excluded, metadata in units.iterator():
            row: list[Any] = [*own, *(metadata.get(c.key) for c in columns), int(excluded)]
            yield row[: len(header)]

    return Export(Sheet(header, rows()))


def _labels(scope: Scope) -> Export:
    """A row a judgement. `label` is what reliability uses, and `latest_label` what gold uses."""
    rounds, only = coding.named_or_all_rounds(scope.project, scope.rounds), scope.one_question()
    names, codes = member_names(scope.project), codebook.category_codes(scope.project)

    def rows() -> Rows:
        for round in rounds:
            for question in [only] if only else scope.project.questions.all():
                labels = round.labels.filter(Q(for_reliability=True) | Q(for_gold=True))
                found = (
                    labels.filter(question=question)
                    .order_by("unit", "coder")
                    .values_list("unit__key", "coder", "category", "for_reliability", "for_gold")
                )
                for (unit, coder), versions in groupby(found.iterator(), lambda row: row[:2]):
                    blind = latest = None
                    for _, _, category, for_reliability, for_gold in versions:
                        blind = codes[category] if for_reliability else blind
                        latest = codes[category] if for_gold else latest
                    yield unit, names[coder], blind, question.code, round.name, latest

    header = ["unit", "coder", "label", "question", "round", "latest_label"]
    return Export(Sheet(header, rows()), rounds)


def _matrix(scope: Scope) -> Export:
    question = codebook.get_question(scope.project, scope.question)
    labels = ratings.for_reliability(question, coding.get_rounds(scope.project, scope.rounds))
    codes = [*labels.scale.codes, None]

    def rows() -> Rows:
        for positions in sql.chunks(range(len(labels.unit_ids)), 20 * sql.IDS_PER_QUERY):
            ids = labels.unit_ids[positions].tolist()
            keys = dict(Unit.objects.filter(pk__range=(ids[0], ids[-1])).values_list("pk", "key"))
            for pk, row in zip(ids, labels.ratings.matrix(positions).tolist(), strict=True):
                yield keys[pk], *map(codes.__getitem__, row)

    return Export(Sheet(["unit", *map(str, labels.ratings.coders)], rows()), labels.rounds)


def _gold(scope: Scope) -> Export:
    only = scope.one_question()
    release = gold.get_release(scope.project, scope.release, only)
    codes = codebook.category_codes(scope.project)
    labels = release.labels.filter(question=only) if only else release.labels.all()
    found = labels.order_by("question_id", "unit").values_list(
        "unit__key", "category", "question__code", "decision", "unit__document__split", "votes"
    )

    def rows() -> Rows:
        for unit, category, *about, votes in found.iterator():
            tally = Counter(codes[vote] for _, vote in votes).most_common()
            yield unit, codes.get(category), *about, "; ".join(f"{c}: {n}" for c, n in tally)

    header = ["unit", "label", "question", "decision", "split", "votes"]
    return Export(Sheet(header, rows()), list(release.rounds.all()))


def _predictions(scope: Scope) -> Export:
    runs = methods.current_runs(scope.project, scope.one_question())
    codes = codebook.category_codes(scope.project)
    rows = (
        (unit, run.method.name, codes.get(category), score, run.method.question.code, status, raw)
        for run in runs
        for unit, category, score, status, raw in run.predictions.order_by("unit")
        .values_list("unit__key", "category", "score", "status", "raw")
        .iterator()
    )
    return Export(Sheet(["unit", "method", "label", "score", "question", "status", "raw"], rows))


KINDS: dict[str, Callable[[Scope], Export]] = {
    "units": _units,
    "labels": _labels,
    "matrix": _matrix,
    "gold": _gold,
    "predictions": _predictions,
}
