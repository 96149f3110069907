"""Intervals by a smoothed Bayesian bootstrap over units (Rubin 1981, doi:10.1214/aos/1176345338).

Units that were labelled alike are interchangeable, so a statistic here is a function of how many
units show each pattern of labels. A resample gives the patterns Dirichlet weights, and costs the
same for a million units as for a hundred. Two pseudo-units, one agreed and one disputed, are
spread over the categories: without them perfect agreement would have an interval of no width.
"""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimate import Estimate

RESAMPLES = 2000
DEFAULT_SEED = 0
_WEIGHTS_AT_ONCE = 2_000_000

# Takes one row of pattern weights per resample; gives one value, or one row of values, for each.
Statistic = Callable[[Floats], Floats]


def pseudo_units(categories: Integers) -> tuple[Integers, Integers, Floats]:
    """The two labels and the weight of each share of the pseudo-units.

    Disputes are between neighbours on a ring, so their number grows only as the categories do.
    """
    following = np.roll(categories, -1)
    first = np.concatenate([categories, categories, following])
    second = np.concatenate([categories, following, categories])
    return first, second, np.repeat([1.0, 0.5, 0.5], len(categories)) / len(categories)


def bounds(
    statistic: Statistic, frequency: Floats, prior: Floats, *, confidence: float, seed: int
) -> Floats:
    """The lower and the upper limit of each value of the statistic."""
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence}.")
    random = np.random.default_rng(seed)
    step = max(1, _WEIGHTS_AT_ONCE // len(frequency))
    values = []
    for done in range(0, RESAMPLES, step):
        size = (min(step, RESAMPLES - done), len(frequency))
        weights = random.standard_gamma(frequency + prior, size=size)
        weights *= frequency.sum() / weights.sum(axis=1, keepdims=True)
        values.append(statistic(weights))
    ordered = np.sort(np.concatenate(values), axis=0)  # NaN, where undefined, sorts last
    last = np.maximum((~np.isnan(ordered)).sum(axis=0, keepdims=True) - 1, 0)
    tail = np.rint(last * (1 - confidence) / 2).astype(int)
    return np.take_along_axis(ordered, np.concatenate([tail, last - tail]), axis=0)


def to_estimate(value: float, limits: Floats | None, *, n: int, if_undefined: str) -> Estimate:
    if np.isnan(value):
        return Estimate.undefined(if_undefined, n=n)
    if limits is None:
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
