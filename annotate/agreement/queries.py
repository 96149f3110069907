"""The agreement report, and the units behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import scoring
from annotate.base.errors import Refusal
from annotate.codebook.models import Category
from annotate.coding.ratings import RoundLabels
from annotate.coding.votes import VoteGrouper, Votes, votes_json
from annotate.corpus.models import Unit
from annotate.corpus.queries import units_by_id
from scoring.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Report:
    labels: RoundLabels
    level: str
    percent_agreement: scoring.Estimate
    alpha: scoring.Estimate
    alpha_nominal: scoring.Estimate
    fleiss_kappa: scoring.Estimate
    coincidence: Floats
    pairs: list[scoring.CoderPair]

    def as_json(self) -> dict[str, Any]:
        ratings = self.labels.ratings
        return {
            "question": self.labels.question.code,
            "rounds": [round.name for round in self.labels.rounds],
            "level": self.level,
            "n_units": len(ratings.units),
            "n_pairable_units": self.alpha.n,
            "n_coders": len(ratings.coders),
            "n_labels": len(ratings.label),
            "categories": list(ratings.categories),
            "coincidence": self.coincidence.tolist(),
            "percent_agreement": self.percent_agreement.as_json(),
            "alpha": self.alpha.as_json(),
            "alpha_nominal": self.alpha_nominal.as_json(),
            "fleiss_kappa": self.fleiss_kappa.as_json(),
            "pairs": [
                {
                    "coders": list(pair.coders),
                    "n": pair.n,
                    "cohen_kappa": pair.cohen_kappa.as_json(),
                    "alpha": pair.alpha.as_json(),
                }
                for pair in self.pairs
            ],
        }


def report(labels: RoundLabels, *, level: str | None = None, pair_intervals: bool = True) -> Report:
    ratings, level = labels.ratings, level or labels.question.type
    try:
        alpha = scoring.alpha(ratings, level)
    except ValueError as error:
        raise Refusal(str(error)) from error
    return Report(
        labels=labels,
        level=level,
        percent_agreement=scoring.percent_agreement(ratings),
        alpha=alpha,
        alpha_nominal=alpha if level == "nominal" else scoring.alpha(ratings),
        fleiss_kappa=scoring.fleiss_kappa(ratings),
        coincidence=scoring.coincidence_matrix(ratings),
        pairs=scoring.coder_pairs(
            ratings, level=level, confidence=0.95 if pair_intervals else None
        ),
    )


@dataclass(frozen=True)
class CodedUnit:
    unit: Unit
    labels: list[Category | None]  # by coder
    votes: Votes

    def as_json(self) -> dict[str, Any]:
        return {"unit": self.unit.key, "text": self.unit.text, "labels": votes_json(self.votes)}


def coded_units(labels: RoundLabels, positions: Sequence[int] | Integers) -> list[CodedUnit]:
    ids = labels.unit_ids[positions].tolist()
    units, group = units_by_id(ids), VoteGrouper(labels.question.project)
    categories = [*labels.scale.categories, None]
    coded = []
    for pk, row in zip(ids, labels.matrix(positions).tolist(), strict=True):
        given = [categories[at] for at in row]
        cast = [(coder, c.pk) for coder, c in zip(labels.coder_ids, given, strict=True) if c]
        coded.append(CodedUnit(units[pk], given, group(cast)))
    return coded


def disputed(labels: RoundLabels, between: Sequence[str] = ()) -> Integers:
    """Positions of the units on which coders disagree, the most evenly divided first.

    With `between`, of the units that have a pair of labels in that cell of the coincidence matrix.
    """
    vote, patterns = scoring.majority_vote(labels.ratings), labels.ratings.patterns
    chosen = vote.top_votes < vote.votes
    if between:
        needed = np.bincount(
            [labels.scale.position(code) for code in between], minlength=len(labels.scale.codes)
        )
        chosen = np.take((patterns.dense >= needed).all(axis=1), patterns.of_unit)
    positions = np.flatnonzero(chosen)
    return positions[np.argsort(vote.top_votes[positions] / vote.votes[positions], kind="stable")]
