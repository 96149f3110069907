"""Units grouped by the labels that they got, which is all that a coefficient needs of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring import intervals
from scoring.arrays import Floats, Integers, cross_table, one_hot
from scoring.estimate import Estimate

NO_PAIRS = "No unit has labels from two coders."
ONE_CATEGORY = "Every label is the same category, so agreement beyond chance cannot be measured."


@dataclass(frozen=True, eq=False)
class Patterns:
    """Each distinct tally of labels on a unit, regardless of who gave them."""

    counts: Floats  # pattern x category: how many coders chose it
    frequency: Floats  # how many units show the pattern
    of_unit: Integers

    @classmethod
    def count(cls, unit: Integers, label: Integers, n_units: int, n_categories: int) -> Self:
        # A sum of random 64-bit marks identifies a tally without a units x categories table.
        marks = np.random.default_rng(0).integers(2**64, size=n_categories, dtype=np.uint64)
        signature = np.zeros(n_units, dtype=np.uint64)
        np.add.at(signature, unit, marks[label])
        distinct, frequency = np.unique(signature, return_counts=True)
        of_unit = np.searchsorted(distinct, signature)
        totals = cross_table(of_unit[unit], label, (len(distinct), n_categories))
        return cls(totals / frequency[:, None], frequency.astype(float), of_unit)

    @property
    def n_pairable(self) -> int:
        return int(self.frequency[self.counts.sum(axis=1) >= 2].sum())

    def estimate(
        self,
        statistic_of: Callable[[Floats], intervals.Statistic],
        *,
        min_labels: int = 2,
        confidence: float | None,
        seed: int,
    ) -> Estimate:
        """A statistic over the units that have at least `min_labels` labels."""
        if not self.n_pairable:
            return Estimate.undefined(NO_PAIRS)
        kept = self.counts.sum(axis=1) >= min_labels
        counts, width = self.counts[kept], self.counts.shape[1]
        first, second, prior = intervals.pseudo_units(categories_in_play(counts.sum(axis=0)))
        return intervals.bootstrap(
            statistic_of(np.vstack([counts, one_hot(first, width) + one_hot(second, width)])),
            np.concatenate([self.frequency[kept], np.zeros(len(prior))]),
            np.concatenate([np.zeros(len(counts)), prior]),
            n=self.n_pairable,
            if_undefined=ONE_CATEGORY,
            confidence=confidence,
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
