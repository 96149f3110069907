"""The confusion matrix of a method against a reference, and the figures that follow from it."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from scoring import intervals
from scoring.agreement.alpha import Metric
from scoring.agreement.kappas import kappa_of_two
from scoring.agreement.patterns import ONE_CATEGORY, Cells
from scoring.agreement.ratings import Ratings
from scoring.arrays import Booleans, Floats, Integers, cross_table, one_hot, ratio
from scoring.estimate import Estimate
from scoring.intervals import DEFAULT_SEED, Statistic

FAILED = -1  # in place of a category: the method ran on the unit and gave no usable answer

_NO_UNITS = "The method and the reference have no unit in common."
_NO_ANSWERS = "The method gave no usable answer."
_OFF_SCALE = "No unit is on the scale for both the method and the reference."


@dataclass(frozen=True, slots=True)
class CategoryScores:
    category: Hashable
    precision: Estimate  # its n is the number of units predicted as the category
    recall: Estimate  # its n is the number of units that the reference puts in it
    f1: Estimate


@dataclass(frozen=True, eq=False)
class Validation:
    n: int
    confusion: Integers  # reference in rows, method in columns
    failed: Integers  # by reference category
    accuracy: Estimate
    accuracy_answered: Estimate
    baseline: Estimate
    macro_f1: Estimate
    kappa: Estimate
    alpha: Estimate
    by_category: list[CategoryScores]
    accuracy_with_ties: Estimate


class _Options(TypedDict):
    confidence: float | None
    seed: int


def validate(
    reference: ArrayLike,
    predicted: ArrayLike,
    categories: Sequence[Hashable],
    *,
    level: str = "nominal",
    off_scale: Collection[Hashable] = (),
    tie_shares: ArrayLike = (),
    weights: ArrayLike | None = None,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Validation:
    """Judge predictions against a reference, both given as positions among `categories`.

    A FAILED prediction is wrong in accuracy, recall and F1; kappa and alpha use answered units.
    The baseline always answers the reference's most common category. F1 = 2TP / (2TP + FP + FN),
    and macro F1 is its mean over the categories that either side uses.

    Unless the level is nominal, alpha leaves out the units that either side puts in an `off_scale`
    category, such as "not applicable". Every other figure counts them.

    `tie_shares` has, for each further unit on which the reference is tied, the share of the votes
    that went to the predicted category. `accuracy_with_ties` gives those units that much credit.

    `weights`, such as 1 / the inclusion probability, has one for each unit and then each tied unit.
    They weigh every figure; `confusion` and each n stay counts.
    """
    size = len(categories)
    truth, answer = np.asarray(reference, dtype=np.int64), np.asarray(predicted, dtype=np.int64)
    if truth.shape != answer.shape:
        raise ValueError("The reference and the predictions must have one entry a unit each.")
    if ((truth < 0) | (truth >= size) | (answer < FAILED) | (answer >= size)).any():
        raise ValueError(f"Labels must be positions among the {size} categories.")
    shares = np.asarray(tie_shares, dtype=float)
    every = None if weights is None else np.asarray(weights, dtype=float)
    if every is not None and (len(every) != len(truth) + len(shares) or not (every > 0).all()):
        raise ValueError("Give one weight above 0 for each unit, and for each tied unit.")
    own, options = (
        None if every is None else every[: len(truth)],
        _Options(confidence=confidence, seed=seed),
    )
    answer = np.where(answer == FAILED, size, answer)
    table = cross_table(truth, answer, (size, size + 1))
    empty = np.zeros(0, dtype=np.int64)
    scheme = Ratings(empty, empty, empty, [], [], categories)
    aside = () if level == "nominal" else off_scale
    metric, scale = Metric.of(scheme.without(aside), level), np.flatnonzero(~scheme.is_among(aside))
    on_scale = np.full(size + 1, len(scale))
    on_scale[scale] = np.arange(len(scale))

    cells = Cells.from_table(table)
    statistic = _figures(
        cells,
        metric.alpha_of_two(on_scale[cells.first], on_scale[cells.second]),
        used=table.sum(axis=1) + table.sum(axis=0)[:size] > 0,
    )
    cell = np.searchsorted(cells.first * (size + 1) + cells.second, truth * (size + 1) + answer)
    values, limits = intervals.over_units(statistic, cell, own, cells.prior, **options)
    figures = [
        intervals.to_estimate(
            values[at],
            None if limits is None else limits[:, at],
            n=int(n),
            if_undefined=reason if len(truth) else _NO_UNITS,
        )
        for at, (n, reason) in enumerate(_sizes_and_reasons(table, scale))
    ]
    accuracy, answered, macro_f1, kappa, alpha, *rest = figures
    return Validation(
        n=len(truth),
        confusion=table[:, :size],
        failed=table[:, size],
        accuracy=accuracy,
        accuracy_answered=answered,
        baseline=_baseline(truth, size, own, options),
        macro_f1=macro_f1,
        kappa=kappa,
        alpha=alpha,
        by_category=[CategoryScores(name, *rest[at::size]) for at, name in enumerate(categories)],
        accuracy_with_ties=_mean_credit(np.concatenate([truth == answer, shares]), every, options)
        if len(shares)
        else accuracy,
    )


def _figures(cells: Cells, alpha: Statistic, used: Booleans) -> Statistic:
    """Five overall figures, then precision, recall and F1 of each category."""
    size = len(used)
    rows, columns = one_hot(cells.first, size), one_hot(cells.second, size)
    kappa = kappa_of_two(cells.first, cells.second, size)
    in_macro = np.asarray(used, dtype=float)

    def statistic(weights: Floats) -> Floats:
        hits, support, given = weights @ (rows * columns), weights @ rows, weights @ columns
        f1 = ratio(2 * hits, support + given)
        return np.column_stack(
            [
                ratio(hits.sum(axis=1), support.sum(axis=1)),
                ratio(hits.sum(axis=1), given.sum(axis=1)),
                ratio(np.nan_to_num(f1) @ in_macro, in_macro.sum()),
                kappa(weights),
                alpha(weights),
                ratio(hits, given),
                ratio(hits, support),
                f1,
            ]
        )

    return statistic


def _sizes_and_reasons(table: Integers, scale: Integers) -> list[tuple[int, str]]:
    """For each of `_figures`: the units behind it, and why it would be undefined."""
    support, given = table.sum(axis=1), table.sum(axis=0)[:-1]
    n, answered = int(support.sum()), int(given.sum())
    chance = (answered, ONE_CATEGORY if answered else _NO_ANSWERS)
    on_scale = int(table[np.ix_(scale, scale)].sum())
    return [
        (n, _NO_UNITS),
        (answered, _NO_ANSWERS),
        (n, _NO_UNITS),
        chance,
        (on_scale, _OFF_SCALE if answered and not on_scale else chance[1]),
        *((count, "The method never gave this category.") for count in given),
        *((count, "The reference never has this category.") for count in support),
        *(
            (count, "Neither side uses this category.")
            for count in support + given - table.diagonal()
        ),
    ]


def _baseline(truth: Integers, size: int, weights: Floats | None, options: _Options) -> Estimate:
    """From the reference alone, so that it is the same beside every method."""
    value, limits = intervals.over_units(
        lambda support: ratio(support.max(axis=1), support.sum(axis=1)),
        *(truth, weights, np.full(size, 2 / size)),
        **options,
    )
    return intervals.to_estimate(float(value), limits, n=len(truth), if_undefined=_NO_UNITS)


def _mean_credit(credit: Floats, weights: Floats | None, options: _Options) -> Estimate:
    values, at = np.unique(np.concatenate([[0, 1], credit]), return_inverse=True)
    value, limits = intervals.over_units(
        lambda held: ratio(held @ values, held.sum(axis=1)),
        *(at[2:], weights, np.isin(values, [0, 1]).astype(float)),
        **options,
    )
    return intervals.to_estimate(float(value), limits, n=len(credit), if_undefined=_NO_UNITS)
