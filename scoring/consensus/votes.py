"""Majority and unanimous votes, in which a tie stays a tie."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from scoring.agreement.ratings import Ratings
from scoring.arrays import Booleans, Integers

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Vote:
    """The outcome for each unit, in the order of `ratings.units`."""

    ratings: Ratings
    winner: Integers  # position among the categories; -1 where the rule does not decide
    votes: Integers
    top_votes: Integers  # for the most voted category, which under some rules is not the winner
    tied: Booleans

    @property
    def labels(self) -> "pd.Series[Any]":
        """The winning category by unit, and None where there is none."""
        import pandas as pd

        names = np.array([*self.ratings.categories, None], dtype=object)
        return pd.Series(names[self.winner], index=list(self.ratings.units), dtype=object)

    @property
    def ties(self) -> list[Hashable]:
        return [self.ratings.units[at] for at in np.flatnonzero(self.tied).tolist()]

    def decided(self, winner: Integers, tied: Booleans, min_votes: int) -> Self:
        """The same votes under another rule. With too few, a unit is neither won nor tied."""
        enough = self.votes >= max(min_votes, 1)
        return replace(self, winner=np.where(enough & ~tied, winner, -1), tied=enough & tied)


def majority_vote(ratings: Ratings, *, min_votes: int = 1) -> Vote:
    """The one category with most votes, on units that have at least `min_votes` labels."""
    patterns = ratings.patterns
    pattern, category, count = patterns.filled_cells()
    top_votes, leader = np.zeros((2, len(patterns.frequency)), dtype=np.int64)
    np.maximum.at(top_votes, pattern, count)
    leads = count == top_votes[pattern]
    leader[pattern[leads]] = category[leads]
    tied = np.bincount(pattern[leads], minlength=len(leader)) > 1
    by_pattern = Vote(ratings, leader, patterns.n_labels.astype(np.int64), top_votes, tied)
    won, at = by_pattern.decided(leader, tied, min_votes), patterns.of_unit
    return Vote(ratings, won.winner[at], won.votes[at], won.top_votes[at], won.tied[at])


def unanimous_vote(ratings: Ratings, *, min_votes: int = 1) -> Vote:
    """The category that every coder of the unit gave. Disagreement is undecided, but no tie."""
    vote = majority_vote(ratings)
    winner = np.where(vote.top_votes == vote.votes, vote.winner, -1)
    return vote.decided(winner, np.zeros_like(vote.tied), min_votes)
