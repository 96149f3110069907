"""The middle of a unit's labels, on an ordered scale or among numbers."""

from collections.abc import Callable, Collection, Hashable

import numpy as np

from scoring.agreement.ratings import Ratings
from scoring.arrays import Booleans, Floats, Integers, ratio
from scoring.consensus.votes import Vote, majority_vote


def median_vote(
    ratings: Ratings, *, min_votes: int = 1, off_scale: Collection[Hashable] = ()
) -> Vote:
    """The middle vote, in the declared order; a tie where the two middle votes differ.

    Votes for `off_scale` categories, such as "not applicable", are set aside. Where they are more
    than half of a unit's votes the most voted of them wins, and exactly half is a tie.
    """
    ratings.require_order("A median")
    return _vote_on_scale(ratings, _median, min_votes, off_scale)


def mean_vote(
    ratings: Ratings, *, min_votes: int = 1, off_scale: Collection[Hashable] = ()
) -> Vote:
    """The category nearest to the mean of the votes' positions; a tie exactly halfway.

    `off_scale` is as in `median_vote`, and the categories that remain count as adjacent.
    """
    ratings.require_order("A mean")
    return _vote_on_scale(ratings, _mean, min_votes, off_scale)


def central_number(ratings: Ratings, how: str) -> Floats:
    """The "median" or "mean" of each unit's numbers, and NaN for a unit without labels."""
    if how not in ("median", "mean"):
        raise ValueError(f"how must be 'median' or 'mean', not {how!r}.")
    values, rank = np.unique(ratings.numbers(f"A {how}"), return_inverse=True)
    by_size = ratings.recoded(rank, values.tolist())
    low, high = np.append(values, np.nan)[_middle_votes(by_size)]
    if how == "median":
        return np.asarray((low + high) / 2)
    # Summed as gaps from one of them, three answers of 0.1 have a mean of exactly 0.1.
    gaps = np.bincount(ratings.unit, values[by_size.label] - low[ratings.unit], len(low))
    return np.asarray(low + ratio(gaps, ratings.n_labels))


def _vote_on_scale(
    ratings: Ratings,
    centre: Callable[[Ratings], tuple[Integers, Booleans]],
    min_votes: int,
    off_scale: Collection[Hashable],
) -> Vote:
    vote, is_off = majority_vote(ratings), ratings.is_among(off_scale)
    scale = ratings.without(off_scale)
    aside = majority_vote(ratings.without(scale.categories))
    position, tied = centre(scale)
    # The -1 at the end keeps "no winner" as it is.
    on, off = (np.append(np.flatnonzero(part), -1) for part in (~is_off, is_off))
    lead = 2 * aside.votes - vote.votes
    return vote.decided(
        np.where(lead > 0, off[aside.winner], on[position]),
        np.where(lead > 0, aside.tied, tied | (lead == 0)),
        min_votes,
    )


def _median(ratings: Ratings) -> tuple[Integers, Booleans]:
    low, high = _middle_votes(ratings)
    return low, low != high


def _mean(ratings: Ratings) -> tuple[Integers, Booleans]:
    n, total = ratings.n_labels, np.zeros(len(ratings.units), dtype=np.int64)
    np.add.at(total, ratings.unit, ratings.label)
    # total / n + 1/2, in integers: it is whole exactly when the mean lies halfway.
    nearest, rest = np.divmod(2 * total + n, np.maximum(2 * n, 1))
    return nearest, rest == 0


def _middle_votes(ratings: Ratings) -> Integers:
    """Two rows by unit: the lower and the upper middle label, and -1 without labels."""
    n, size = ratings.n_labels, max(len(ratings.categories), 1)
    in_order = np.append(np.sort(ratings.unit * size + ratings.label) % size, -1)
    middle = n.cumsum() - n + np.array([(n - 1) // 2, n // 2])
    return np.asarray(in_order[np.where(n > 0, middle, -1)])
