"""Consensus on answers that are sets, one label at a time."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from scoring.agreement.ratings import Ratings, as_set
from scoring.arrays import Booleans, Integers
from scoring.consensus.votes import Vote


@dataclass(frozen=True, eq=False)
class SetVote:
    """The outcome for each unit, in the order of `ratings.units`."""

    winner: list[frozenset[Hashable] | None]  # None where any label is undecided
    tied: Booleans  # on any label
    votes: Integers
    by_label: dict[Hashable, Vote]  # on the categories [False, True]


def by_label(ratings: Ratings, rule: Callable[[Ratings], Vote]) -> SetVote:
    """Decide by `rule` whether each label applies. The winning set may be one that nobody gave."""
    sets = [as_set(category) for category in ratings.categories]

    def vote_on(applies: list[bool]) -> Vote:
        return rule(ratings.recoded(np.array(applies, dtype=np.int64), [False, True]))

    labels = sorted(frozenset[Hashable]().union(*sets), key=str)
    votes = {label: vote_on([label in chosen for chosen in sets]) for label in labels}
    # Where every answer is the empty set, the rule still says which units have enough votes.
    outcomes = list(votes.values()) or [vote_on([False] * len(sets))]
    rows = list(zip(*(vote.winner.tolist() for vote in outcomes), strict=True))
    winners = {row: None if -1 in row else frozenset(compress(labels, row)) for row in set(rows)}
    return SetVote(
        winner=[winners[row] for row in rows],
        tied=np.logical_or.reduce([vote.tied for vote in outcomes]),
        votes=ratings.n_labels,
        by_label=votes,
    )
