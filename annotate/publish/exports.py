"""The project's data as tables, under the column names that imports use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

from django.db.models import Q
from django.http import QueryDict, StreamingHttpResponse

from annotate.base import sql
from annotate.base.errors import NotFound
from annotate.base.wording import listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.models import Category, Question
from annotate.codebook.spec import MEASURED
from annotate.codebook.values import Value, as_cell, from_json
from annotate.coding import queries as coding
from annotate.coding import ratings
from annotate.coding.blind import before_showing_labels
from annotate.coding.models import Assignment, Round
from annotate.coding.need import TIE_BREAK_SLOT
from annotate.coding.revisions import latest_by_assignment
from annotate.corpus import queries as corpus
from annotate.corpus.models import Unit
from annotate.files import writing
from annotate.files.writing import Cell, Sheet
from annotate.gold import contents
from annotate.gold import queries as gold
from annotate.gold.queries import rounds_revealed_by
from annotate.methods import queries as methods
from annotate.projects.access import Right, require
from annotate.projects.models import Member, Project
from annotate.projects.queries import excluded_coders, member_names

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
    needs: Right = Right.ANALYSE


def export(kind: str, scope: Scope) -> Export:
    if kind not in KINDS:
        raise NotFound(f"There is no export {quoted(kind)}, only {listed(KINDS)}.")
    return KINDS[kind](scope)


def download(kind: str, extension: str, query: QueryDict, viewer: Member) -> StreamingHttpResponse:
    project = viewer.project
    scope = Scope(project, query.get("question"), query.getlist("round"), query.get("release"))
    made = export(kind, scope)
    require(viewer, made.needs)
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
    domains = [Domain(question) for question in ([only] if only else scope.project.questions.all())]
    rows = (row for round in rounds for domain in domains for row in _judgements(round, domain))
    header = [
        "unit",
        "coder",
        "label",
        "question",
        "round",
        "latest_label",
        "original_label",
        "note",
    ]
    return Export(Sheet(header, rows), rounds)


def _judgements(round: Round, domain: Domain) -> Rows:
    names = member_names(round.project)
    excluded = {member.pk for member in excluded_coders(round.project)}
    tie_breaks = set(
        round.assignments.filter(slot=TIE_BREAK_SLOT).values_list("unit__key", "coder")
        if round.tie_break
        else ()
    )
    labels = round.labels.filter(
        Q(for_reliability=True) | Q(for_gold=True), question=domain.question
    )
    found = labels.order_by("unit", "coder").values_list(
        "unit__key", "coder", domain.column, "for_reliability", "for_gold"
    )

    @lru_cache(maxsize=4096)
    def cells(value: Value) -> tuple[str, str]:
        return as_cell(domain.merged(value)), as_cell(value)

    for (unit, coder), versions in groupby(found.iterator(), lambda row: row[:2]):
        blind = latest = original = None
        for _, _, content, for_reliability, for_gold in versions:
            counted, given = cells(domain.value(content))
            blind = counted if for_reliability else blind
            latest, original = (counted, given) if for_gold else (latest, original)
        note = "tie-break" if (unit, coder) in tie_breaks else None
        if coder in excluded:
            blind, latest, note = None, None, "coder excluded"
        yield unit, names[coder], blind, domain.question.code, round.name, latest, original, note


def _checks(scope: Scope) -> Export:
    """The answers that make no labels: to training units, hidden checks and retests."""
    rounds = coding.named_or_all_rounds(scope.project, scope.rounds)
    header = [
        "unit",
        "coder",
        "answer",
        "question",
        "round",
        "purpose",
        "known_answer",
        "all_right",
    ]
    rows = (row for round in rounds for row in _extras(round))
    return Export(Sheet(header, rows), [r for r in rounds if r.retest_every], Right.MANAGE)


def _extras(round: Round) -> Rows:
    """What is known of a retest is the coder's own first answer."""
    done = round.assignments.filter(state=Assignment.State.DONE)
    served = list(done.filter(slot=None).select_related("coder", "unit", "known").order_by("pk"))
    retested = done.filter(slot__isnull=False, unit__in=done.filter(slot=None).values("unit"))
    first = {(a.unit_id, a.coder_id): a for a in retested}
    answers = {
        pk: s.answers or {} for pk, s in latest_by_assignment([*served, *first.values()]).items()
    }
    for extra in served:
        about, given = extra.known or extra.unit, answers[extra.pk]
        assert about is not None
        assert extra.coder is not None
        known = (
            extra.known.answers if extra.known else answers[first[extra.unit_id, extra.coder_id].pk]
        )
        all_right = None if extra.is_correct is None else int(extra.is_correct)
        for code in given | known:
            answer, right = (
                as_cell(from_json(a[code])) if code in a else None for a in (given, known)
            )
            yield (
                about.key,
                extra.coder.name,
                answer,
                code,
                round.name,
                extra.purpose,
                right,
                all_right,
            )


def _samples(scope: Scope) -> Export:
    def rows() -> Rows:
        for sample in scope.project.samples.order_by("pk"):
            strata = {s.pk: (s.name or None, s.probability) for s in sample.strata.all()}
            for key, stratum in (
                sample.drawn.order_by("unit").values_list("unit__key", "stratum").iterator()
            ):
                yield key, sample.name, *strata[stratum]

    return Export(Sheet(["unit", "sample", "stratum", "inclusion_probability"], rows()))


def _matrix(scope: Scope) -> Export:
    question = codebook.get_question(scope.project, scope.question, MEASURED)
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
    return Export(contents.sheet(release, only), rounds_revealed_by(release))


def _predictions(scope: Scope) -> Export:
    runs = methods.current_runs(scope.project, scope.one_question())
    codes = dict(Category.objects.filter(question__project=scope.project).values_list("pk", "code"))
    scored = dict.fromkeys(
        code
        for run in runs
        for scores in run.predictions.exclude(scores=None).values_list("scores", flat=True)[:1]
        for code in scores or ()
    )

    def rows() -> Iterator[list[Any]]:
        for run in runs:
            name, question = run.method.name, run.method.question.code
            found = run.predictions.order_by("unit").values_list(
                "unit__key", "category", "score", "status", "raw", "scores"
            )
            for unit, category, score, status, raw, scores in found.iterator():
                by_code = map((scores or {}).get, scored)
                yield [unit, name, codes.get(category), score, question, status, raw, *by_code]

    header = ["unit", "method", "label", "score", "question", "status", "raw"]
    return Export(Sheet([*header, *(f"score_{code}" for code in scored)], rows()))


KINDS: dict[str, Callable[[Scope], Export]] = {
    "units": _units,
    "labels": _labels,
    "matrix": _matrix,
    "gold": _gold,
    "predictions": _predictions,
    "samples": _samples,
    "checks": _checks,
}
