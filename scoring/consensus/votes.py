"""Majority vote, in which a tie stays a tie."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from scoring.agreement.ratings import Ratings
from scoring.arrays import Booleans, Integers

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Vote:
    """The outcome for each unit, in the order of `ratings.units`."""

    ratings: Ratings
    winner: Integers  # position among the categories; -1 for a tie or too few votes
    votes: Integers
    top_votes: Integers  # for the category, or each of the categories, in first place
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


def majority_vote(ratings: Ratings, *, min_votes: int = 1) -> Vote:
    """The one category with most votes, on units that have at least `min_votes` labels."""
    counts = np.rint(ratings.patterns.dense).astype(np.int64)
    votes, top_votes = counts.sum(axis=1), counts.max(axis=1, initial=0)
    leaders = counts == top_votes[:, None]
    enough = votes >= max(min_votes, 1)
    tied = enough & (leaders.sum(axis=1) > 1)
    winner = np.where(enough & ~tied, leaders @ np.arange(counts.shape[1]), -1)
    of_unit = ratings.patterns.of_unit
    return Vote(ratings, winner[of_unit], votes[of_unit], top_votes[of_unit], tied[of_unit])
