"""Intervals by a smoothed Bayesian bootstrap over units (Rubin 1981, doi:10.1214/aos/1176345338).

Units that were labelled alike are interchangeable, so a statistic here is a function of how many
units show each pattern of labels. A resample gives the patterns Dirichlet weights, and costs the
same for a million units as for a hundred. About two pseudo-units, agreed and disputed, are
spread over the categories: without them perfect agreement would have an interval of no width.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from scoring.arrays import Floats, Integers, indicator_matrix, ratio
from scoring.estimate import Estimate

RESAMPLES = 2000
DEFAULT_SEED = 0
AGREED, DISPUTED = 1.35, 0.8  # pseudo-units; benchmarks/coverage.py measures what they give
_WEIGHTS_AT_ONCE = 2_000_000
_DRAWS_LOST, _MIN_SHAPE = 4.4, 0.1

# Takes one row of pattern weights per resample; gives one value, or one row of values, for each.
Statistic = Callable[[Floats], Floats]


def pseudo_units(categories: Integers) -> tuple[Integers, Integers, Floats]:
    """For each share of the pseudo-units: its label, the label of one dissenter, and its weight.

    Disputes are between neighbours on a ring, so their number grows only as the categories do.
    """
    following = np.roll(categories, -1)
    first = np.concatenate([categories, categories, following])
    second = np.concatenate([categories, following, categories])
    return (
        first,
        second,
        np.repeat([AGREED, DISPUTED / 2, DISPUTED / 2], len(categories)) / len(categories),
    )


def check_confidence(confidence: float | None) -> None:
    if confidence is not None and not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence}.")


def resample(statistic: Statistic, frequency: Floats, prior: Floats, *, seed: int) -> Floats:
    random = np.random.default_rng(seed)

    def weights(rows: int) -> Floats:
        return random.standard_gamma(frequency + prior, size=(rows, len(frequency)))

    return _in_batches(statistic, weights, len(frequency), frequency.sum())


def resample_draws(statistic: Statistic, draws: Any, prior: Floats, *, seed: int) -> Floats:
    """Resample the rows of `draws` (draw x pattern), each as a whole; pseudo-units come last.

    From G draws, Dirichlet(a) weights give a mean the variance s^2 / (aG + 1). A t interval
    implies about s^2 / (G - 3.4), so a = 1 - 4.4 / G, where G is Kish's effective number.
    """
    random, sizes = np.random.default_rng(seed), draws.sum(axis=1)
    shape = max(1 - _DRAWS_LOST * (sizes @ sizes) / sizes.sum() ** 2, _MIN_SHAPE)

    def weights(rows: int) -> Floats:
        real = random.gamma(shape, 1 / shape, size=(rows, len(sizes))) @ draws
        # Scaled first, so that a resample with little real weight is not all pseudo-units.
        real *= sizes.sum() / real.sum(axis=1, keepdims=True)
        return np.hstack([real, random.standard_gamma(prior, size=(rows, len(prior)))])

    return _in_batches(statistic, weights, max(draws.shape) + len(prior), sizes.sum())


def _in_batches(
    statistic: Statistic, draw_weights: Callable[[int], Floats], width: int, total: float
) -> Floats:
    step, values = max(1, _WEIGHTS_AT_ONCE // width), []
    for done in range(0, RESAMPLES, step):
        weights = draw_weights(min(step, RESAMPLES - done))
        weights *= total / weights.sum(axis=1, keepdims=True)
        values.append(statistic(weights))
    return np.concatenate(values)


def percentiles(resampled: Floats, confidence: float) -> Floats:
    """The lower and the upper limit of each value of the statistic."""
    check_confidence(confidence)
    ordered = np.sort(resampled, axis=0)  # NaN, where undefined, sorts last
    last = np.maximum((~np.isnan(ordered)).sum(axis=0, keepdims=True) - 1, 0)
    tail = np.floor(last * (1 - confidence) / 2).astype(int)
    return np.take_along_axis(ordered, np.concatenate([tail, last - tail]), axis=0)


def bounds(
    statistic: Statistic, frequency: Floats, prior: Floats, *, confidence: float, seed: int
) -> Floats:
    return percentiles(resample(statistic, frequency, prior, seed=seed), confidence)


def over_units(
    statistic: Statistic,
    cell: Integers,
    weights: Floats | None,
    prior: Floats,
    *,
    confidence: float | None,
    seed: int,
) -> tuple[Floats, Floats | None]:
    """The value and limits of a statistic of cells, from each unit's cell and weight.

    Weights are scaled to a mean of 1. A pseudo-unit has the weighted mean of the weights,
    so that a thinly sampled stratum without errors is not taken to be certain.
    """
    size = len(prior)
    frequency = np.bincount(cell, minlength=size).astype(float)
    of_classes = statistic
    if weights is not None and len(weights):
        scaled = weights / weights.mean()
        (cells, heft), counts = np.unique(np.array([cell, scaled]), axis=1, return_counts=True)
        cells = np.concatenate([cells.astype(np.int64), np.arange(size)])
        heft = np.concatenate([heft, np.full(size, scaled @ scaled / scaled.sum())])
        spread = indicator_matrix(np.arange(len(cells)), cells, (len(cells), size), dense=False)
        frequency = np.concatenate([counts, np.zeros(size)])
        prior = np.concatenate([np.zeros(len(counts)), prior])

        def of_classes(class_weights: Floats) -> Floats:
            return statistic((class_weights * heft) @ spread)

    value = of_classes(frequency[None, :])[0]
    if confidence is None or not len(cell):
        return value, None
    return value, bounds(of_classes, frequency, prior, confidence=confidence, seed=seed)


def to_estimate(value: float, limits: Floats | None, *, n: int, if_undefined: str) -> Estimate:
    if math.isnan(value):
        return Estimate.undefined(if_undefined, n=n)
    if limits is None or np.isnan(limits).any():
        return Estimate(float(value), n=n)
    # Smoothing pulls every resample away from 0 and 1, where the observed value may lie.
    return Estimate(float(value), float(min(limits[0], value)), float(max(limits[1], value)), n=n)


def bootstrap(
    statistic: Statistic,
    frequency: Floats,
    prior: Floats,
    *,
    n: int,
    if_undefined: str,
    confidence: float | None,
    seed: int,
) -> Estimate:
    value = statistic(frequency[None, :])[0]
    limits = None
    if confidence is not None and not np.isnan(value):
        limits = bounds(statistic, frequency, prior, confidence=confidence, seed=seed)
    return to_estimate(value, limits, n=n, if_undefined=if_undefined)


def mean_share(
    shares: Floats,
    frequency: Floats,
    *,
    if_undefined: str,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Estimate:
    """The mean of values from 0 to 1, each held by `frequency` units."""
    values, at = np.unique(np.concatenate([[0, 1], shares]), return_inverse=True)
    return bootstrap(
        lambda weights: ratio(weights @ values, weights.sum(axis=1)),
        np.bincount(at[2:], frequency, len(values)).astype(float),
        np.isin(values, [0, 1]).astype(float),
        n=int(frequency.sum()),
        if_undefined=if_undefined,
        confidence=confidence,
        seed=seed,
    )
