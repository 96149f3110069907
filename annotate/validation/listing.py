"""The units behind a confusion matrix: a method's errors, or one cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.http import QueryDict

from annotate.base import sql
from annotate.codebook.domain import Scale
from annotate.codebook.models import Category, Question
from annotate.coding.blind import before_showing_labels
from annotate.coding.votes import Votes, votes_json
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import Split, Unit
from annotate.corpus.queries import units_by_id
from annotate.files.writing import Sheet
from annotate.gold.queries import votes_on
from annotate.methods import queries as methods
from annotate.methods.exposure import note_errors_listed
from annotate.methods.models import Prediction, Run
from annotate.projects.models import Member
from annotate.validation.reference import (
    NO_ANSWER,
    NOT_RUN,
    Choice,
    Reference,
    answers_on,
    load_reference,
)
from scoring.arrays import Integers

UNANSWERED = "(no answer)"  # in place of a predicted category's code
COLUMNS = ("unit", "text", "gold", "prediction", "status", "votes")


@dataclass(frozen=True)
class ListedUnit:
    unit: Unit
    truth: Category
    prediction: Prediction
    votes: Votes

    def as_json(self) -> dict[str, Any]:
        predicted = self.prediction.category
        return {
            "unit": self.unit.key,
            "text": self.unit.text,
            "gold": self.truth.code,
            "prediction": predicted.code if predicted else None,
            "status": self.prediction.status,
            "votes": votes_json(self.votes),
        }


@dataclass(frozen=True, eq=False)
class Listing:
    """Slices like a list, and reads texts only for the slice."""

    reference: Reference
    run: Run
    scale: Scale
    unit_ids: Integers
    truth_ids: Integers

    def __len__(self) -> int:
        return len(self.unit_ids)

    def __getitem__(self, part: slice) -> list[ListedUnit]:
        ids: Sequence[int] = self.unit_ids[part].tolist()
        units, question = units_by_id(ids), self.reference.question
        votes = votes_on(self.reference.release, question, ids)
        categories = question.categories.in_bulk()
        found = self.run.predictions.filter(unit__in=ids).select_related("category")
        predictions = {prediction.unit_id: prediction for prediction in found}
        return [
            ListedUnit(units[pk], categories[truth], predictions[pk], votes[pk])
            for pk, truth in zip(ids, self.truth_ids[part].tolist(), strict=True)
        ]

    def __iter__(self) -> Iterator[ListedUnit]:
        for start in range(0, len(self), sql.IDS_PER_QUERY):
            yield from self[start : start + sql.IDS_PER_QUERY]

    def sheet(self) -> Sheet:
        def row(listed: ListedUnit) -> list[Any]:
            *cells, votes = listed.as_json().values()
            return [*cells, "; ".join(f"{coder}: {code}" for coder, code in votes.items())]

        header = [self.reference.key if name == "gold" else name for name in COLUMNS]
        return Sheet(header, map(row, self))


def list_units(
    question: Question,
    method: str,
    choice: Choice,
    *,
    truth: str | None = None,
    predicted: str | None = None,
    among: UnitFilter | None = None,
    viewer: Member | None = None,
) -> Listing:
    """The method's errors; or, with both a true and a predicted category, all of that cell."""
    run = methods.get_run(question, method)
    if not choice.splits and (listed := run.method.listed_splits) and Split.TEST not in listed:
        choice = replace(choice, splits=",".join(listed))  # so that the test split stays unseen
    reference = load_reference(question, choice, [run])
    if viewer is not None:
        before_showing_labels(viewer, reference.rounds)
    answers = answers_on(reference.domain, run, reference.unit_ids)
    scale = reference.domain.scale_of_ids(np.union1d(answers, reference.category_ids).tolist())
    chosen = answers != NOT_RUN
    if truth:
        chosen &= reference.category_ids == scale.categories[scale.position(truth)].pk
    if predicted == UNANSWERED:
        chosen &= answers == NO_ANSWER
    elif predicted:
        chosen &= answers == scale.categories[scale.position(predicted)].pk
    if not (truth and predicted):
        chosen &= answers != reference.category_ids
    if among is not None and among.conditions:
        everywhere = replace(among, status="all")
        [matching] = sql.integer_columns(everywhere.units(question.project), "id")
        chosen &= np.isin(reference.unit_ids, matching)
    shows_labels = reference.release or question.project.rounds.exclude(closed_at=None).exists()
    if shows_labels and chosen.any() and not {*reference.splits} <= {*run.method.listed_splits}:
        note_errors_listed(run.method, reference.splits)
    return Listing(
        reference, run, scale, reference.unit_ids[chosen], reference.category_ids[chosen]
    )


def list_for_query(question: Question, query: QueryDict, viewer: Member) -> Listing:
    return list_units(
        question,
        query.get("method", ""),
        Choice.of(query),
        truth=query.get("gold"),
        predicted=query.get("predicted"),
        among=UnitFilter.from_query(query),
        viewer=viewer,
    )
