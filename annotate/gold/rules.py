"""Turns one question's votes into gold labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

import scoring
from annotate.codebook.spec import QuestionType
from annotate.codebook.values import Value
from annotate.coding.ratings import RoundLabels
from annotate.gold.models import Decision, Rule

FOR_SCALES = (Rule.MEDIAN, Rule.MEAN)
_MAX_MODEL_CELLS = 200_000  # of the coders' confusion matrices that a release keeps


@dataclass
class Outcome:
    """By unit, in the order of the labels' units."""

    rule: str
    answers: list[Any]  # None where there is no gold label
    decisions: list[str]
    posteriors: list[float | None]
    model: dict[str, Any] = field(default_factory=dict)  # of Dawid-Skene


def rule_for(question_type: str, asked: str) -> str:
    """A rule that does not fit a question gives way to the usual one for its type."""
    if question_type == QuestionType.NUMBER:
        return asked if asked in (*FOR_SCALES, Rule.UNANIMOUS) else Rule.MEDIAN.value
    fits = asked not in FOR_SCALES or question_type == QuestionType.ORDINAL
    return asked if fits else Rule.MAJORITY.value


def decide(labels: RoundLabels, asked: str, min_votes: int) -> Outcome:
    ratings, kind = labels.ratings, labels.question.type
    rule, plain = rule_for(kind, asked), scoring.majority_vote(labels.ratings)
    outcome = Outcome(rule, [], [], [None] * len(ratings.units))
    tied, enough = np.zeros_like(plain.tied), plain.votes >= min_votes
    if kind == QuestionType.NUMBER and rule in FOR_SCALES:
        numbers = scoring.central_number(ratings, rule).tolist()
        outcome.answers = [n if ok else None for n, ok in zip(numbers, enough, strict=True)]
    elif kind == QuestionType.MULTI:
        sets = scoring.by_label(ratings, _vote(labels, rule, min_votes))
        outcome.answers, tied = list(sets.winner), sets.tied
        models = [v for v in sets.by_label.values() if isinstance(v, scoring.DawidSkene)]
        outcome.model = _convergence(models) if models else {}
    else:
        vote = _vote(labels, rule, min_votes)(ratings)
        outcome.answers, tied = _answers(labels, vote), vote.tied
        if isinstance(vote, scoring.DawidSkene):
            best = vote.probabilities.max(axis=1).round(6).tolist()
            outcome.posteriors = [
                p if at >= 0 else None for p, at in zip(best, vote.winner, strict=True)
            ]
            outcome.model = _model(labels, vote)
    pairs = list(zip(outcome.answers, _answers(labels, plain), strict=True))
    is_open = np.array([answer is None for answer, _ in pairs], dtype=bool)
    as_voted = np.array([a == b for a, b in pairs], dtype=bool) & (plain.top_votes == plain.votes)
    cases = {
        Decision.TOO_FEW: ~enough,
        Decision.TIE: tied,
        Decision.DISPUTED: is_open,
        Decision.SINGLE: as_voted & (plain.votes == 1),
        Decision.UNANIMOUS: as_voted,
    }
    outcome.decisions = np.select(list(cases.values()), [d.value for d in cases], rule).tolist()
    return outcome


def _vote(
    labels: RoundLabels, rule: str, min_votes: int
) -> Callable[[scoring.Ratings], scoring.Vote]:
    off_scale = labels.scale.off_scale
    by_rule: dict[str, Callable[..., scoring.Vote]] = {
        Rule.MAJORITY: scoring.majority_vote,
        Rule.UNANIMOUS: scoring.unanimous_vote,
        Rule.MEDIAN: partial(scoring.median_vote, off_scale=off_scale),
        Rule.MEAN: partial(scoring.mean_vote, off_scale=off_scale),
        Rule.DAWID_SKENE: scoring.dawid_skene,
    }
    return partial(by_rule[rule], min_votes=min_votes)


def _answers(labels: RoundLabels, vote: scoring.Vote) -> list[Value | None]:
    values = [*labels.scale.values, None]
    return [values[at] for at in vote.winner.tolist()]


def _convergence(models: list[scoring.DawidSkene]) -> dict[str, Any]:
    return {
        "converged": all(model.converged for model in models),
        "iterations": max(model.iterations for model in models),
    }


def _model(labels: RoundLabels, model: scoring.DawidSkene) -> dict[str, Any]:
    if model.confusion.size > _MAX_MODEL_CELLS:
        return _convergence([model])
    matrices = np.where(
        np.isnan(model.confusion), np.array(None), model.confusion.round(4)
    ).tolist()
    return {
        **_convergence([model]),
        "categories": labels.scale.codes,
        "confusion": dict(zip(labels.ratings.coders, matrices, strict=True)),
    }
