"""Percent agreement, and the kappas that correct it for chance."""

import numpy as np

from scoring import intervals
from scoring.agreement.patterns import NO_PAIRS, ONE_CATEGORY, Cells
from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, Integers, cross_table, one_hot, ratio
from scoring.estimate import Estimate
from scoring.intervals import DEFAULT_SEED, Statistic

_POWER_OF_WEIGHTS = {"linear": 1, "quadratic": 2}


def percent_agreement(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """The share of agreeing pairs of labels in a unit, averaged over units; from 0 to 1."""
    return ratings.patterns.estimate(_observed_agreement, confidence=confidence, seed=seed)


def fleiss_kappa(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """Fleiss' kappa, for any number of labels a unit.

    kappa = (p_a - p_e) / (1 - p_e), where p_a is percent agreement and p_e sums the squares of
    each category's mean share of a unit's labels. Units with one label count towards p_e.
    Fleiss (1971), doi:10.1037/h0031619; with missing labels as in Gwet (2014).
    """
    return ratings.patterns.estimate(_fleiss, min_labels=1, confidence=confidence, seed=seed)


def cohen_kappa(
    ratings: Ratings,
    weights: str | None = None,
    *,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Estimate:
    """Cohen's kappa of two coders, on the units that both coded.

    kappa = 1 - sum(w_ck p_ck) / sum(w_ck r_c s_k), where p is the cross-table as shares, r and s
    its margins, and w is 1 off the diagonal, or the gap between the two categories' positions
    ("linear") or its square ("quadratic").
    Cohen (1960), doi:10.1177/001316446002000104; Cohen (1968), doi:10.1037/h0026256.
    """
    if weights is not None:
        if weights not in _POWER_OF_WEIGHTS:
            raise ValueError(f"weights must be None, 'linear' or 'quadratic', not {weights!r}.")
        ratings.require_order("Weighted kappa")
    active = np.flatnonzero(np.bincount(ratings.coder))
    if len(active) > 2:
        raise ValueError(f"Cohen's kappa compares two coders, not {len(active)}: use pairwise().")
    if not ratings.patterns.n_pairable:
        return Estimate.undefined(NO_PAIRS)
    sides = np.full((2, len(ratings.units)), -1)
    sides[np.searchsorted(active, ratings.coder), ratings.unit] = ratings.label
    first, second = sides[:, (sides >= 0).all(axis=0)]
    size = len(ratings.categories)
    cells = Cells.from_table(cross_table(first, second, (size, size)))
    return intervals.bootstrap(
        kappa_of_two(cells.first, cells.second, size, weights),
        cells.frequency,
        cells.prior,
        n=len(first),
        if_undefined=ONE_CATEGORY,
        confidence=confidence,
        seed=seed,
    )


def kappa_of_two(
    first: Integers, second: Integers, size: int, weights: str | None = None
) -> Statistic:
    """Cohen's kappa as a function of the weights of these cells of a cross-table.

    A cell outside the `size` categories is left out.
    """
    gaps = np.abs(np.arange(size)[:, None] - np.arange(size))
    distance = (gaps > 0 if weights is None else gaps ** _POWER_OF_WEIGHTS[weights]).astype(float)
    rows, columns = one_hot(first, size) * (second < size)[:, None], one_hot(second, size)
    of_cell = (distance[first] * columns).sum(axis=1)

    def statistic(cell_weights: Floats) -> Floats:
        row_totals = cell_weights @ rows
        expected = ((row_totals @ distance) * (cell_weights @ columns)).sum(axis=1)
        return 1 - ratio((cell_weights @ of_cell) * row_totals.sum(axis=1), expected)

    return statistic


def _observed_agreement(counts: Floats) -> Statistic:
    labels = counts.sum(axis=1)
    agreeing = (counts * (counts - 1)).sum(axis=1) / np.maximum(labels * (labels - 1), 1)
    return lambda weights: ratio(weights @ agreeing, weights @ (labels >= 2))


def _fleiss(counts: Floats) -> Statistic:
    observed = _observed_agreement(counts)
    shares = counts / counts.sum(axis=1, keepdims=True)

    def statistic(weights: Floats) -> Floats:
        totals = weights @ shares
        expected = ((totals / totals.sum(axis=1, keepdims=True)) ** 2).sum(axis=1)
        return ratio(observed(weights) - expected, 1 - expected)

    return statistic
