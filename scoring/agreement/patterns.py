"""Units grouped by the labels that they got, which is all that a coefficient needs of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from scoring import intervals
from scoring.agreement.design import Design
from scoring.arrays import (
    Booleans,
    Floats,
    Integers,
    cross_table,
    indicator_matrix,
    one_hot,
    stacked,
)
from scoring.estimate import Estimate

NO_PAIRS = "No unit has labels from two coders."
ONE_CATEGORY = "Every label is the same category, so agreement beyond chance cannot be measured."

_MAX_DENSE_CELLS = 2_000_000
_MAX_RESAMPLED_PATTERNS = 2000
_MAX_SEARCHED_PATTERNS = 2000  # among more, sorting the units is faster than looking each one up

# Pattern x category: how many coders chose it. An array or, where that would be huge, a SciPy
# sparse array; whatever takes one uses only the operations that both have.
Counts = Any
StatisticOf = Callable[[Counts], intervals.Statistic]


@dataclass(frozen=True, eq=False)
class Patterns:
    """Tallies of the labels on a unit, regardless of who gave them."""

    counts: Counts
    frequency: Floats  # how many units show the pattern
    of_unit: Integers
    design: Design | None = None  # None for units drawn one by one, with equal chances

    @classmethod
    def count(cls, unit: Integers, label: Integers, n_units: int, n_categories: int) -> Self:
        signature = np.zeros(n_units, dtype=np.uint64)
        np.add.at(signature, unit, _marks(n_categories)[label])
        distinct, frequency = np.unique(signature, return_counts=True)
        if len(distinct) <= _MAX_SEARCHED_PATTERNS:
            of_unit = np.searchsorted(distinct, signature)
        else:
            of_unit = np.unique(signature, return_inverse=True)[1]
        example = np.zeros(len(distinct), dtype=np.int64)
        example[of_unit] = np.arange(n_units)
        is_example = np.zeros(n_units, dtype=bool)
        is_example[example] = True
        chosen = is_example[unit]
        cells, shape = (of_unit[unit[chosen]], label[chosen]), (len(distinct), n_categories)
        if shape[0] * shape[1] <= _MAX_DENSE_CELLS:
            return cls(cross_table(*cells, shape).astype(float), frequency.astype(float), of_unit)
        return cls(indicator_matrix(*cells, shape, dense=False), frequency.astype(float), of_unit)

    @cached_property
    def dense(self) -> Floats:
        return as_dense(self.counts)

    @cached_property
    def n_labels(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def n_pairable(self) -> int:
        return round(float(self.frequency[self.n_labels >= 2].sum()))

    def filled_cells(self) -> tuple[Integers, Integers, Integers]:
        """The pattern, the category and the count of each cell that is not 0."""
        rows, columns = self.counts.nonzero()
        counts = self.counts[rows, columns] if len(rows) else np.zeros(0)
        return rows, columns, counts.astype(np.int64)

    def clustered(self, clusters: Integers) -> Self:
        if len(clusters) != len(self.of_unit):
            raise ValueError(f"clusters needs one entry for each of the {len(self.of_unit)} units.")
        return replace(self, design=Design(np.asarray(clusters), np.ones(len(clusters))))

    def weighted(self, weights: Floats) -> Self:
        """Of the units with two labels and a weight, which is scaled to a mean of 1."""
        if weights.shape != self.of_unit.shape:
            raise ValueError(f"weights needs one entry for each of the {len(self.of_unit)} units.")
        weight = np.where((self.n_labels >= 2)[self.of_unit] & ~np.isnan(weights), weights, 0)
        if (weight < 0).any() or np.isinf(weight).any():
            raise ValueError("A unit's weight cannot be negative or infinite.")
        if weight.any():
            weight /= weight.max()  # so that equal weights come to exactly 1
            weight /= weight[weight > 0].mean()
        cluster = self.design.cluster if self.design else np.arange(len(weight))
        return self._under(Design(cluster, weight))

    def among(self, units: Integers) -> Self:
        """Of these units only. `of_unit` stays that of all units."""
        if self.design:
            return self._under(self.design.among(units))
        frequency = np.bincount(self.of_unit[units], minlength=len(self.frequency))
        return replace(self, frequency=frequency.astype(float))

    def recoded(self, new_position: Integers) -> Self:
        """With each category moved to a new position, where it may join another."""
        counts = self.counts @ one_hot(new_position, new_position.max() + 1)
        signature = counts.astype(np.uint64) @ _marks(counts.shape[1])
        _, first, joined = np.unique(signature, return_index=True, return_inverse=True)
        frequency = np.bincount(joined, self.frequency).astype(float)
        return type(self)(counts[first], frequency, joined[self.of_unit], self.design)

    def estimate(
        self,
        statistic_of: StatisticOf,
        *,
        min_labels: int = 2,
        confidence: float | None,
        seed: int,
        if_undefined: str = ONE_CATEGORY,
    ) -> Estimate:
        """A statistic over the units that have at least `min_labels` labels."""
        intervals.check_confidence(confidence)
        if not self.n_pairable:
            return Estimate.undefined(NO_PAIRS)
        counts, frequency = self._with_at_least(min_labels)
        value, limits = statistic_of(counts)(frequency[None, :])[0], None
        if confidence is not None and not np.isnan(value):
            resampled = self.resample(statistic_of, min_labels=min_labels, seed=seed)
            limits = intervals.percentiles(resampled, confidence)
        return intervals.to_estimate(value, limits, n=self.n_pairable, if_undefined=if_undefined)

    def resample(self, statistic_of: StatisticOf, *, min_labels: int = 2, seed: int) -> Floats:
        """The statistic in each resample; NaN throughout where all units are of one cluster."""
        counts, frequency = self._with_at_least(min_labels)
        if self.design:
            draws = self.design.draws(self.of_unit, self._has_at_least(min_labels), seed=seed)
            if draws is not None:
                return _resample_draws(statistic_of, counts, frequency, draws, seed)
        if len(frequency) <= _MAX_RESAMPLED_PATTERNS:
            return _resample(statistic_of, as_dense(counts), frequency, seed)
        # With so many units, a random part of them shows how the statistic varies: it is weighted
        # up to the full size, and its resamples are moved to the full value.
        drawn = np.random.default_rng(seed).multinomial(
            _MAX_RESAMPLED_PATTERNS, frequency / frequency.sum()
        )
        part, weights = (
            as_dense(counts[drawn > 0]),
            drawn[drawn > 0] * frequency.sum() / drawn.sum(),
        )
        shift = statistic_of(counts)(frequency[None, :]) - statistic_of(part)(weights[None, :])
        return np.asarray(np.minimum(_resample(statistic_of, part, weights, seed) + shift, 1))

    def _under(self, design: Design) -> Self:
        frequency = np.bincount(self.of_unit, design.weight, len(self.frequency))
        return replace(self, frequency=frequency.astype(float), design=design)

    def _has_at_least(self, labels: int) -> Booleans:
        return (self.n_labels >= labels) & (self.frequency > 0)

    def _with_at_least(self, labels: int) -> tuple[Counts, Floats]:
        kept = self._has_at_least(labels)
        return self.counts[kept], self.frequency[kept]


def as_dense(counts: Counts) -> Floats:
    return np.asarray(counts if isinstance(counts, np.ndarray) else counts.toarray())


def _marks(n_categories: int) -> Any:
    """A sum of random 64-bit marks identifies a tally without a units x categories table."""
    return np.random.default_rng(0).integers(2**64, size=n_categories, dtype=np.uint64)


def _with_pseudo_units(counts: Counts, frequency: Floats) -> tuple[Counts, Floats]:
    """The patterns followed by the pseudo-units', and the weights of the latter."""
    labels, width = counts.sum(axis=1), counts.shape[1]
    # Pseudo-units have as many labels as real ones, or they would weigh less.
    usual = np.rint(np.average(labels[labels >= 2], weights=frequency[labels >= 2]))
    majority, dissent, prior = intervals.pseudo_units(categories_in_play(counts.sum(axis=0)))
    rows, dense = np.arange(len(prior)), isinstance(counts, np.ndarray)
    most, one = (
        indicator_matrix(rows, label, (len(rows), width), dense=dense)
        for label in (majority, dissent)
    )
    return stacked(counts, (usual - 1) * most + one), prior


def _resample_draws(
    statistic_of: StatisticOf, counts: Counts, frequency: Floats, draws: Any, seed: int
) -> Floats:
    if draws.shape[0] < 2:
        return np.full(intervals.RESAMPLES, np.nan)
    smoothed, prior = _with_pseudo_units(counts, frequency)
    return intervals.resample_draws(statistic_of(smoothed), draws, prior, seed=seed)


def _resample(statistic_of: StatisticOf, counts: Counts, frequency: Floats, seed: int) -> Floats:
    smoothed, prior = _with_pseudo_units(counts, frequency)
    return intervals.resample(
        statistic_of(smoothed),
        np.concatenate([frequency, np.zeros(len(prior))]),
        np.concatenate([np.zeros(len(frequency)), prior]),
        seed=seed,
    )


@dataclass(frozen=True, eq=False)
class Cells:
    """The cells of two sides' cross-table that hold units, followed by the pseudo-units."""

    first: Integers
    second: Integers
    frequency: Floats
    prior: Floats

    @classmethod
    def from_table(cls, table: Integers) -> Self:
        """Columns beyond the square (answers that failed) get no pseudo-units."""
        size = len(table)
        prior = np.zeros(table.shape)
        *cells, shares = intervals.pseudo_units(
            categories_in_play(table.sum(axis=1) + table.sum(axis=0)[:size])
        )
        np.add.at(prior, (cells[0], cells[1]), shares)
        first, second = np.nonzero(table + prior)
        return cls(first, second, table[first, second].astype(float), prior[first, second])


def categories_in_play(totals: Floats | Integers) -> Integers:
    """The categories in use or, where that leaves nothing to disagree about, all of them."""
    used = np.flatnonzero(totals)
    return used if len(used) > 1 else np.arange(len(totals))
