"""Where disagreement lies, and how sure alpha is."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.agreement.alpha import Metric, alpha, coincidence_matrix
from scoring.agreement.patterns import Counts
from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, Integers, ratio
from scoring.estimate import Estimate
from scoring.intervals import DEFAULT_SEED, Statistic

_UNUSED = "No unit with two labels has this category."


@dataclass(frozen=True, slots=True)
class CategoryAgreement:
    category: Hashable
    n_labels: int  # on units that have at least two
    alpha: Estimate  # of this category against all the others
    specific_agreement: Estimate  # given that one coder chose it, the chance that another did


@dataclass(frozen=True, slots=True)
class ConfusedPair:
    categories: tuple[Hashable, Hashable]
    n_units: int  # that got both
    share: float  # of all disagreement
    alpha_if_merged: Estimate


def by_category(
    ratings: Ratings, *, confidence: float | None = 0.95, seed: int = DEFAULT_SEED
) -> list[CategoryAgreement]:
    """Specific agreement is o_cc / n_c of the coincidences; for two coders, 2a / (2a + b + c)."""
    patterns, size = ratings.patterns, len(ratings.categories)
    totals = (patterns.frequency * (patterns.n_labels >= 2)) @ patterns.counts
    binary, found = Metric("nominal", np.arange(2.0)), []
    for at, category in enumerate(ratings.categories):
        estimates = [Estimate.undefined(_UNUSED)] * 2
        if totals[at]:
            against_rest = patterns.recoded((np.arange(size) != at).astype(np.int64))
            estimates = [
                against_rest.estimate(statistic, confidence=confidence, seed=seed)
                for statistic in (binary.alpha, _agreement_on_first)
            ]
        found.append(CategoryAgreement(category, round(totals[at]), *estimates))
    return found


def confused_pairs(
    ratings: Ratings,
    level: str = "nominal",
    *,
    limit: int = 5,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> list[ConfusedPair]:
    """The pairs of categories that most often meet on one unit.

    Merging is defined for nominal data, and for neighbours on an ordinal scale.
    """
    patterns, size = ratings.patterns, len(ratings.categories)
    confusion = np.triu(coincidence_matrix(ratings), k=1)
    found = []
    for cell in np.argsort(-confusion, axis=None, kind="stable")[:limit]:
        low, high = divmod(int(cell), size)
        if not confusion[low, high]:
            break
        merged = Estimate.undefined(
            "Only categories, or neighbours on an ordinal scale, can merge."
        )
        if level == "nominal" or (level == "ordinal" and high == low + 1):
            positions = np.arange(size)
            positions = np.where(positions == high, low, positions - (positions > high))
            metric = Metric(level, np.arange(size - 1.0))
            merged = patterns.recoded(positions).estimate(
                metric.alpha, confidence=confidence, seed=seed
            )
        has_both = (patterns.dense[:, [low, high]] > 0).all(axis=1)
        found.append(
            ConfusedPair(
                (ratings.categories[low], ratings.categories[high]),
                int(patterns.frequency[has_both].sum()),
                float(confusion[low, high] / confusion.sum()),
                merged,
            )
        )
    return found


def alpha_by_group(
    ratings: Ratings,
    groups: Mapping[str, Sequence[int] | Integers],
    level: str = "nominal",
    *,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> dict[str, Estimate]:
    """Alpha within each group of units, which are given as positions in `ratings.units`."""
    metric = Metric.of(ratings, level)
    return {
        name: ratings.patterns.among(np.asarray(units, dtype=np.int64)).estimate(
            metric.alpha, confidence=confidence, seed=seed
        )
        for name, units in groups.items()
    }


def periods(ratings: Ratings, arrival: Integers, *, most: int = 8) -> dict[str, Integers]:
    """Units with two labels in equal runs of 25 or more, by when their last label arrived."""
    finished = np.zeros(len(ratings.units), dtype=np.int64)
    np.maximum.at(finished, ratings.unit, arrival)
    pairable = np.flatnonzero(ratings.patterns.n_labels[ratings.patterns.of_unit] >= 2)
    order, count = pairable[np.argsort(finished[pairable])], min(most, len(pairable) // 25)
    runs = np.array_split(np.arange(len(order)), count) if count > 1 else []
    return {f"{run[0] + 1:,} to {run[-1] + 1:,}": order[run] for run in runs}


def probability_above(
    ratings: Ratings,
    level: str = "nominal",
    thresholds: Sequence[float] = (0.667, 0.8),
    *,
    seed: int = DEFAULT_SEED,
) -> dict[float, float | None]:
    """The share of the interval's resamples in which alpha exceeds each threshold."""
    if alpha(ratings, level, confidence=None).value is None:
        return dict.fromkeys(thresholds)
    resampled = ratings.patterns.resample(Metric.of(ratings, level).alpha, seed=seed)
    if np.isnan(resampled).all():
        return dict.fromkeys(thresholds)
    return {threshold: float((resampled > threshold).mean()) for threshold in thresholds}


def units_needed(
    ratings: Ratings, level: str = "nominal", *, width: float, seed: int = DEFAULT_SEED
) -> int | None:
    """About how many more doubly coded units would narrow alpha's 95% interval to this width.

    Precision, 1 / width^2, adds up over units. What one doubly coded unit adds is measured by
    keeping two random labels of each unit. None where alpha has no interval.
    """
    if not 0 < width <= 2:
        raise ValueError(f"The width of an interval must be above 0 and at most 2, not {width}.")
    now = _width(alpha(ratings, level, seed=seed))
    if now is None or now <= width:
        return None if now is None else 0
    doubly = alpha(_two_labels_a_unit(ratings, seed), level, seed=seed)
    per_unit = 1 / (doubly.n * (_width(doubly) or now) ** 2)
    return math.ceil((1 / width**2 - 1 / now**2) / per_unit)


def _width(estimate: Estimate) -> float | None:
    return None if estimate.low is None or estimate.high is None else estimate.high - estimate.low


def _two_labels_a_unit(ratings: Ratings, seed: int) -> Ratings:
    order = np.argsort(ratings.unit + np.random.default_rng(seed).random(len(ratings.unit)))
    unit = ratings.unit[order]
    kept = order[np.concatenate([np.ones(2, dtype=bool), unit[2:] != unit[:-2]])]
    return replace(
        ratings, unit=ratings.unit[kept], coder=ratings.coder[kept], label=ratings.label[kept]
    )


def _agreement_on_first(counts: Counts) -> Statistic:
    chosen = counts[:, 0]
    agreeing: Floats = chosen * (chosen - 1) / (counts.sum(axis=1) - 1)
    return lambda weights: ratio(weights @ agreeing, weights @ chosen)
