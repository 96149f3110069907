"""Percent agreement, and the coefficients of the form (p_a - p_e) / (1 - p_e)."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np

from scoring import intervals
from scoring.agreement.patterns import NO_PAIRS, ONE_CATEGORY, Cells, Counts, StatisticOf
from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, Integers, one_hot, ratio
from scoring.estimate import Estimate
from scoring.intervals import DEFAULT_SEED, Statistic

_POWER_OF_WEIGHTS = {"linear": 1, "quadratic": 2}


@dataclass(frozen=True, slots=True)
class Kappa(Estimate):
    """With the test of kappa = 0: z, and its two-sided p. None where the standard error is 0."""

    z: float | None = None
    p: float | None = None


def percent_agreement(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """The share of agreeing pairs of labels in a unit, averaged over units; from 0 to 1."""
    return ratings.patterns.estimate(_observed_agreement, confidence=confidence, seed=seed)


def unanimity(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """The share of units on which all coders agree, among those with at least two labels."""

    def statistic_of(counts: Counts) -> Statistic:
        unanimous = (counts > 0).sum(axis=1) == 1
        return lambda weights: ratio(weights @ unanimous, weights.sum(axis=1))

    return ratings.patterns.estimate(statistic_of, confidence=confidence, seed=seed)


def fleiss_kappa(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """Fleiss' kappa: p_e = sum(p_k^2), where p_k is the mean share of category k in a unit.

    Units with one label count towards p_k. Fleiss (1971), doi:10.1037/h0031619; with missing
    labels as in Gwet (2014), Handbook of Inter-Rater Reliability.
    """
    statistic_of = _corrected(_sum_of_squares)
    return ratings.patterns.estimate(statistic_of, min_labels=1, confidence=confidence, seed=seed)


def scott_pi(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """Scott's pi: Fleiss' kappa of two coders, on the units that both coded.

    Scott (1955), doi:10.1086/266577.
    """
    _two_coders(ratings, "Scott's pi")
    return ratings.patterns.estimate(_corrected(_sum_of_squares), confidence=confidence, seed=seed)


def gwet_ac1(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> Estimate:
    """Gwet's AC1: p_e = sum(p_k (1 - p_k)) / (q - 1), for q declared categories.

    Gwet (2008), doi:10.1348/000711006X126600.
    """
    return gwet_ac2(ratings, None, confidence=confidence, seed=seed)


def gwet_ac2(
    ratings: Ratings,
    weights: str | None = "quadratic",
    *,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Estimate:
    """AC1 with partial credit w for near misses: p_e = sum(w) sum(p_k (1 - p_k)) / (q (q - 1))."""
    credit, size = _credit(ratings, weights), len(ratings.categories)
    total = size if credit is None else credit.sum()
    statistic_of = _corrected(
        lambda shares: ratio(total * (1 - _sum_of_squares(shares)), size * (size - 1)), credit
    )
    return ratings.patterns.estimate(statistic_of, min_labels=1, confidence=confidence, seed=seed)


def brennan_prediger(
    ratings: Ratings,
    weights: str | None = None,
    *,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Estimate:
    """p_e = 1 / q, for q declared categories; with weights, the mean credit over all q^2 pairs.

    Brennan and Prediger (1981), doi:10.1177/001316448104100307.
    """
    credit = _credit(ratings, weights)
    chance = 1 / max(len(ratings.categories), 1) if credit is None else credit.mean()
    statistic_of = _corrected(lambda shares: np.full(len(shares), chance), credit)
    return ratings.patterns.estimate(statistic_of, confidence=confidence, seed=seed)


def cohen_kappa(
    ratings: Ratings,
    weights: str | None = None,
    *,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Kappa:
    """Cohen's kappa of two coders, on the units that both coded.

    kappa = 1 - sum(d_ck p_ck) / sum(d_ck r_c s_k), where p is the cross-table as shares, r and s
    its margins, and d is 1 off the diagonal, or the gap between the two categories' positions
    ("linear") or its square ("quadratic").
    Cohen (1960), doi:10.1177/001316446002000104; Cohen (1968), doi:10.1037/h0026256.
    """
    _check_weights(ratings, weights)
    coders = _two_coders(ratings, "Cohen's kappa")
    if not ratings.patterns.n_pairable:
        return Kappa.undefined(NO_PAIRS)
    table = ratings.cross_table(*coders)
    cells = Cells.from_table(table)
    estimate = intervals.bootstrap(
        kappa_of_two(cells.first, cells.second, len(table), weights),
        cells.frequency,
        cells.prior,
        n=int(table.sum()),
        if_undefined=ONE_CATEGORY,
        confidence=confidence,
        seed=seed,
    )
    error = _error_under_chance(table, _distances(len(table), weights))
    if estimate.value is None or not error:
        return Kappa(**asdict(estimate))
    z = estimate.value / error
    return Kappa(**asdict(estimate), z=z, p=math.erfc(abs(z) / math.sqrt(2)))


def kappa_of_two(
    first: Integers, second: Integers, size: int, weights: str | None = None
) -> Statistic:
    """Cohen's kappa as a function of the weights of these cells of a cross-table.

    A cell outside the `size` categories is left out.
    """
    distance = _distances(size, weights)
    rows, columns = one_hot(first, size) * (second < size)[:, None], one_hot(second, size)
    of_cell = (distance[first] * columns).sum(axis=1)

    def statistic(cell_weights: Floats) -> Floats:
        row_totals = cell_weights @ rows
        expected = ((row_totals @ distance) * (cell_weights @ columns)).sum(axis=1)
        return 1 - ratio((cell_weights @ of_cell) * row_totals.sum(axis=1), expected)

    return statistic


def _error_under_chance(table: Integers, distance: Floats) -> float:
    """Kappa's standard error if the coders are independent. Fleiss, Cohen and Everitt (1969)."""
    rows, columns = table.sum(axis=1) / table.sum(), table.sum(axis=0) / table.sum()
    expected = rows @ distance @ columns
    residual = distance - (distance @ columns)[:, None] - rows @ distance + expected
    variance = rows @ residual**2 @ columns
    return 0.0 if variance < 1e-20 else float(math.sqrt(variance / table.sum()) / expected)


def _two_coders(ratings: Ratings, coefficient: str) -> list[int]:
    active: list[int] = np.flatnonzero(np.bincount(ratings.coder)).tolist()
    if len(active) > 2:
        raise ValueError(f"{coefficient} compares two coders, not {len(active)}: see pairwise().")
    return active


def _check_weights(ratings: Ratings, weights: str | None) -> None:
    if weights is not None:
        if weights not in _POWER_OF_WEIGHTS:
            raise ValueError(f"weights must be None, 'linear' or 'quadratic', not {weights!r}.")
        ratings.require_order("A weighted coefficient")


def _distances(size: int, weights: str | None) -> Floats:
    gaps = np.abs(np.arange(size)[:, None] - np.arange(size))
    return np.asarray(
        gaps > 0 if weights is None else gaps ** _POWER_OF_WEIGHTS[weights], dtype=float
    )


def _credit(ratings: Ratings, weights: str | None) -> Floats | None:
    """From 1 for the same category to 0 for the two ends of the scale."""
    _check_weights(ratings, weights)
    if weights is None:
        return None
    distance = _distances(len(ratings.categories), weights)
    return np.asarray(1 - distance / distance.max(initial=1))


def _observed_agreement(counts: Counts, credit: Floats | None = None) -> Statistic:
    labels = counts.sum(axis=1)
    alike = (counts * (counts if credit is None else counts @ credit)).sum(axis=1) - labels
    agreeing = alike / np.maximum(labels * (labels - 1), 1)
    return lambda weights: ratio(weights @ agreeing, weights @ (labels >= 2))


def _sum_of_squares(shares: Floats) -> Floats:
    return np.asarray((shares**2).sum(axis=1))


def _corrected(chance: Callable[[Floats], Floats], credit: Floats | None = None) -> StatisticOf:
    """`chance` gives p_e from each category's mean share of a unit's labels."""

    def statistic_of(counts: Counts) -> Statistic:
        observed, labels = _observed_agreement(counts, credit), counts.sum(axis=1)

        def statistic(weights: Floats) -> Floats:
            totals = (weights / labels) @ counts
            expected = chance(totals / totals.sum(axis=1, keepdims=True))
            return ratio(observed(weights) - expected, 1 - expected)

        return statistic

    return statistic_of
