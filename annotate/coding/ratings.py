"""Stored labels as the `Ratings` that the statistics take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import scoring
from annotate.base import sql
from annotate.codebook.models import Question
from annotate.codebook.queries import Scale
from annotate.coding.models import Label, Round
from annotate.projects.queries import member_names
from scoring.arrays import Integers


@dataclass(frozen=True, eq=False)
class RoundLabels:
    """One question's labels, with the database's ids beside the positions in `ratings`."""

    question: Question
    rounds: Sequence[Round]
    scale: Scale
    ratings: scoring.Ratings
    unit_ids: Integers
    coder_ids: list[int]
    label_ids: Integers


def for_reliability(question: Question, rounds: Sequence[Round]) -> RoundLabels:
    """Blind answers only. Across rounds, a coder's answer in the earliest."""
    return _load(question, rounds, "for_reliability", first_wins=True)


def for_gold(question: Question, rounds: Sequence[Round]) -> RoundLabels:
    """Each coder's latest answer on a unit."""
    return _load(question, rounds, "for_gold", first_wins=False)


def _load(question: Question, rounds: Sequence[Round], flag: str, first_wins: bool) -> RoundLabels:
    labels = Label.objects.filter(round__in=rounds, question=question, **{flag: True})
    ids, round, unit, coder, category = sql.integer_columns(
        labels, "id", "round_id", "unit_id", "coder_id", "category_id"
    )
    if len(rounds) > 1 and len(round):
        order = np.argsort(round if first_wins else -round)
        _, first = np.unique((unit * (coder.max() + 1) + coder)[order], return_index=True)
        ids, unit, coder, category = (each[order[first]] for each in (ids, unit, coder, category))
    names = member_names(question.project)
    coder_ids = sorted(np.unique(coder).tolist(), key=lambda pk: names[pk].casefold())
    coder_at = np.zeros(max(coder_ids, default=0) + 1, dtype=np.int64)
    coder_at[coder_ids] = np.arange(len(coder_ids))
    unit_ids, unit_at = np.unique(unit, return_inverse=True)
    scale = Scale.of(question, set(np.unique(category).tolist()))
    ratings = scoring.Ratings(
        unit=unit_at,
        coder=coder_at[coder],
        label=scale.positions(category),
        units=unit_ids.tolist(),
        coders=[names[pk] for pk in coder_ids],
        categories=scale.codes,
    )
    return RoundLabels(question, rounds, scale, ratings, unit_ids, coder_ids, ids)
