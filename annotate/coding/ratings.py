"""Stored labels as the `Ratings` that the statistics take."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db.models import QuerySet

import scoring
from annotate.base import sql
from annotate.codebook.domain import Domain, Scale
from annotate.codebook.models import Category, Question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.codebook.values import Value, as_cell, from_json
from annotate.coding.models import Assignment, Label, Round
from annotate.coding.queries import counted_labels
from annotate.coding.revisions import latest_by_assignment
from annotate.corpus.models import Design, Unit
from annotate.projects.queries import excluded_coders, member_names
from scoring.arrays import Integers


@dataclass(frozen=True)
class Lens:
    """By default excluded coders are left out, and merged categories are one."""

    with_excluded: bool = False
    unmerged: bool = False
    by_parent: bool = False


@dataclass(frozen=True, eq=False)
class RoundLabels:
    """One question's labels, with the database's ids beside the positions in `ratings`."""

    domain: Domain
    rounds: Sequence[Round]
    lens: Lens
    scale: Scale
    ratings: scoring.Ratings
    unit_ids: Integers
    coder_ids: list[int]
    label_ids: Integers

    @property
    def question(self) -> Question:
        return self.domain.question


def for_reliability(
    question: Question, rounds: Sequence[Round], lens: Lens | None = None
) -> RoundLabels:
    """Blind, planned answers only. Across rounds, a coder's answer in the earliest."""
    return _load(question, rounds, lens or Lens(), for_gold=False)


def for_gold(question: Question, rounds: Sequence[Round]) -> RoundLabels:
    """Each coder's latest answer on a unit."""
    return _load(question, rounds, Lens(), for_gold=True)


def retests(labels: RoundLabels) -> scoring.Ratings | None:
    """The answers to retests, on the same units as the first answers."""
    done = Assignment.objects.filter(
        round__in=[round for round in labels.rounds if round.retest_every],
        state=Assignment.State.DONE,
        purpose=Assignment.Purpose.RETEST,
        coder__in=labels.coder_ids,
    )
    served, first = list(done), labels.ratings
    answered, place = latest_by_assignment(served), {pk: at for at, pk in enumerate(first.units)}
    again = {
        (place[a.unit_id], labels.coder_ids.index(a.coder_id or 0)): _seen(labels, answer)
        for a in served
        if (answer := (answered[a.pk].answers or {}).get(labels.question.code)) is not None
        and a.unit_id in place
    }
    if not again:
        return None
    categories = list(dict.fromkeys([*first.categories, *again.values()]))
    unit, coder = np.array(list(again)).T
    label = np.array([categories.index(value) for value in again.values()])
    return replace(first, unit=unit, coder=coder, label=label, categories=categories)


def _seen(labels: RoundLabels, answer: Any) -> Value:
    return _through(labels.lens, labels.domain, from_json(answer))


def _through(lens: Lens, domain: Domain, value: Value) -> Value:
    value = value if lens.unmerged else domain.merged(value)
    return domain.parent(value) if lens.by_parent else value


def _load(
    question: Question, rounds: Sequence[Round], lens: Lens, *, for_gold: bool
) -> RoundLabels:
    domain = Domain(question)
    counted = counted_labels(question.project, for_gold=for_gold, with_excluded=lens.with_excluded)
    labels = counted.filter(round__in=rounds, question=question)
    columns, given = _columns(labels, domain)
    if len(rounds) > 1 and columns.size:
        columns = columns[:, _once_a_coder(question, rounds, columns, for_gold=for_gold)]
    ids, _, unit, coder, answer = columns
    names = member_names(question.project)
    coder_ids = sorted(_present(coder), key=lambda pk: names[pk].casefold())
    seen = {at: _through(lens, domain, given[at]) for at in _present(answer)}
    scale = _scale(domain, lens, set(seen.values()))
    position = {value: at for at, value in enumerate(scale.values)}
    listed = np.concatenate([unit, _of_excluded_coders(question, rounds)]) if for_gold else unit
    unit_ids, unit_at = np.unique(listed, return_inverse=True)
    ratings = scoring.Ratings(
        unit=unit_at[: len(unit)],
        coder=_looked_up(coder, {pk: at for at, pk in enumerate(coder_ids)}),
        label=_looked_up(answer, {at: position[value] for at, value in seen.items()}),
        units=unit_ids.tolist(),
        coders=[names[pk] for pk in coder_ids],
        categories=scale.values,
        clusters=None if for_gold else _documents(rounds, unit_ids),
    )
    return RoundLabels(domain, rounds, lens, scale, ratings, unit_ids, coder_ids, ids)


def _of_excluded_coders(question: Question, rounds: Sequence[Round]) -> Integers:
    """Their units stay in gold's list, even where that leaves no vote."""
    theirs = Label.objects.filter(coder__in=excluded_coders(question.project), for_gold=True)
    [units] = sql.integer_columns(theirs.filter(round__in=rounds, question=question), "unit_id")
    return units


def _columns(labels: QuerySet[Label], domain: Domain) -> tuple[Integers, dict[int, Value]]:
    """Label, round, unit, coder and answer as rows of numbers, and what each answer stands for."""
    keys = ("id", "round_id", "unit_id", "coder_id")
    if domain.question.type in ONE_CATEGORY:
        codes: dict[int, Value] = {pk: category.code for pk, category in domain.by_id.items()}
        return np.array(sql.integer_columns(labels, *keys, "category_id")), codes
    numbers: dict[Any, int] = {}
    query, params = labels.values_list(*keys, domain.column).query.sql_with_params()
    found = [
        (*row[:4], numbers.setdefault(row[4], len(numbers))) for row in sql.rows(query, *params)
    ]
    given = {
        at: frozenset(json.loads(raw)) if isinstance(raw, str) else raw
        for raw, at in numbers.items()
    }
    return np.array(found, dtype=np.int64).reshape(-1, 5).T, given


def _once_a_coder(
    question: Question, rounds: Sequence[Round], columns: Integers, *, for_gold: bool
) -> Integers:
    """A round that recodes a split category replaces the earlier answers on its units."""
    _, round, unit, coder, _ = columns
    kept = np.ones(len(round), dtype=bool)
    for later in rounds:
        if later.recodes and later.recodes.question_id == question.pk:
            kept &= (round >= later.pk) | ~np.isin(unit, unit[round == later.pk])
    order = np.flatnonzero(kept)[np.argsort((-round if for_gold else round)[kept])]
    _, first = np.unique((unit * (coder.max() + 1) + coder)[order], return_index=True)
    return order[first]


def _scale(domain: Domain, lens: Lens, used: set[Value]) -> Scale:
    if not lens.by_parent:
        return domain.scale(used)
    if domain.question.type not in ONE_CATEGORY:
        sets = sorted(used, key=as_cell)
        return Scale([Category(code=as_cell(s), name=as_cell(s)) for s in sets], sets)
    off_scale: dict[Value, bool] = {}
    for code, category in domain.by_code.items():
        if not category.archived or domain.parent(code) in used:
            parent = domain.parent(code)
            off_scale[parent] = off_scale.get(parent, True) and category.off_scale
    parents = [Category(code=str(p), name=str(p), off_scale=off) for p, off in off_scale.items()]
    return Scale(parents, list(off_scale))


def _documents(rounds: Sequence[Round], unit_ids: Integers) -> Integers | None:
    """Each unit's document, where whole documents were drawn: intervals then resample those."""
    if not len(unit_ids) or not any(
        r.sample and r.sample.design == Design.DOCUMENTS for r in rounds
    ):
        return None
    near = Unit.objects.filter(pk__range=(int(unit_ids[0]), int(unit_ids[-1])))
    ids, documents = sql.integer_columns(near, "id", "document_id")
    order = np.argsort(ids)
    return documents[order][np.searchsorted(ids[order], unit_ids)]


def _present(numbers: Integers) -> list[int]:
    return list(np.flatnonzero(np.bincount(numbers)).tolist())


def _looked_up(numbers: Integers, position: dict[int, int]) -> Integers:
    table = np.zeros(max(position, default=0) + 1, dtype=np.int64)
    table[list(position)] = list(position.values())
    return table[numbers]
