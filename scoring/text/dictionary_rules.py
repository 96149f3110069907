"""Rules that turn scores into categories, which are given as positions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Integers, cross_table, ratio

NO_MATCH, TIED = -1, -2

_MAX_GAPS = 500  # the search is quadratic in the places where a cut can lie


def highest(scores: ArrayLike) -> Integers:
    """For each row the column with the highest score; NO_MATCH if none is above 0; or TIED."""
    values = np.nan_to_num(np.asarray(scores, dtype=float))
    top = values.max(axis=1)
    shared = (values == top[:, None]).sum(axis=1) > 1
    return np.select([top <= 0, shared], [NO_MATCH, TIED], values.argmax(axis=1))


def any_match(counts: ArrayLike) -> Integers:
    """For each row the one column that has a match; or NO_MATCH; or TIED if several have."""
    return highest(np.asarray(counts) > 0)


def cut(
    scores: ArrayLike, points: Sequence[float], *, signed: bool = False, outwards: bool = False
) -> Integers:
    """Each score's position on a scale that is cut at these points. NaN counts as 0.

    A score on a point goes towards the middle of the scale, or else `outwards`. On a point that is
    itself the middle it goes down, except that a `signed` score of 0 is TIED there.
    """
    if list(points) != sorted(points):
        raise ValueError("Give the cut points from low to high.")
    values = np.nan_to_num(np.asarray(scores, dtype=float))
    positions, middle = np.zeros(len(values), dtype=np.int64), (len(points) - 1) / 2
    for at, point in enumerate(points):
        goes_up = at > middle if outwards else at < middle
        positions += values >= point if goes_up else values > point
    if signed and len(points) % 2 and points[int(middle)] == 0:
        positions[values == 0] = TIED
    return positions


def tune_cut_points(scores: ArrayLike, reference: ArrayLike, n_categories: int) -> list[float]:
    """The cut points with the highest macro F1. A reference of -1 is a category off the scale.

    A category's F1 depends only on the two cuts around it, so dynamic programming finds the best
    set. With over 500 distinct scores, cuts are tried on both sides of 250 quantiles.
    """
    values, rank = np.unique(np.nan_to_num(np.asarray(scores, dtype=float)), return_inverse=True)
    if not len(values):
        raise ValueError("There are no units to tune on.")
    truth = np.asarray(reference, dtype=np.int64)
    gaps = np.arange(len(values) + 1)  # gap i lies below value i
    if len(values) > _MAX_GAPS:
        quantiles = np.sort(rank)[np.linspace(0, len(rank) - 1, _MAX_GAPS // 2).astype(int)]
        gaps = np.union1d(quantiles, quantiles + 1)
    table = cross_table(rank + 1, truth + 1, (len(values) + 1, n_categories + 1))
    below = table.cumsum(axis=0)[gaps]
    n_below = below.sum(axis=1)
    given = n_below[None, :] - n_below[:, None]  # between the row's gap and the column's

    best, came_from = np.where(gaps == 0, 0.0, -np.inf), []
    for own in below.T[1:]:
        f1 = np.nan_to_num(ratio(2 * (own[None, :] - own[:, None]), given + own[-1]))
        totals = np.where(given >= 0, best[:, None] + f1, -np.inf)
        best = totals.max(axis=0)
        came_from.append(totals.argmax(axis=0))
    at, points = len(gaps) - 1, []
    for step in reversed(came_from[1:]):
        at = int(step[at])
        points.append(_point_in_gap(values, int(gaps[at])))
    return points[::-1]


def _point_in_gap(values: Floats, gap: int) -> float:
    """A number with few digits, near the middle of the gap."""
    low = float(values[gap - 1]) if gap else float(values[0]) - 1
    high = float(values[gap]) if gap < len(values) else float(values[-1]) + 1
    middle = (low + high) / 2
    rounded = (round(middle, digits) + 0.0 for digits in range(16))
    return next((point for point in rounded if abs(point - middle) <= (high - low) / 4), middle)
