"""Krippendorff's alpha."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from scoring.agreement.patterns import Counts, as_dense
from scoring.agreement.ratings import Ratings, as_set
from scoring.arrays import Floats, Integers, one_hot, ratio
from scoring.estimate import Estimate
from scoring.intervals import DEFAULT_SEED, Statistic

LEVELS = ("nominal", "ordinal", "interval", "ratio", "jaccard", "masi")
SET_LEVELS = LEVELS[-2:]
_CELLS_AT_ONCE = 2_000_000


def alpha(
    ratings: Ratings,
    level: str = "nominal",
    *,
    weights: ArrayLike | None = None,
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> Estimate:
    """Krippendorff's alpha, from every unit that has at least two labels.

    alpha = 1 - (n - 1) sum(o_ck d_ck) / sum(n_c n_k d_ck), where o is the coincidence matrix, n_c
    its row sums, n its total, and d the level's distance between categories c and k:

    nominal   1 if c != k
    ordinal   (n_c + ... + n_k - (n_c + n_k) / 2)^2, in the declared order
    interval  (c - k)^2
    ratio     ((c - k) / (c + k))^2
    jaccard   1 - J, for sets of labels: J is the size of their intersection over their union's
    masi      1 - J M, where M is 1 for equal sets, 2/3 for a subset and 1/3 for another overlap

    `weights` are by unit, such as 1 / its inclusion probability. They are scaled to a mean of 1, so
    that n stays the size of the sample. A unit whose weight is 0 or NaN is left out.

    Krippendorff (2011), Computing Krippendorff's Alpha-Reliability; for MASI, Passonneau (2006).
    """
    metric, patterns = Metric.of(ratings, level), ratings.patterns
    if weights is not None:
        patterns = patterns.weighted(np.asarray(weights, dtype=float))
    return patterns.estimate(metric.alpha, confidence=confidence, seed=seed)


def coincidence_matrix(ratings: Ratings) -> Floats:
    """Category x category: each ordered pair among a unit's m labels adds 1 / (m - 1)."""
    counts, frequency = ratings.patterns.counts, ratings.patterns.frequency
    labels = ratings.patterns.n_labels
    share = np.where(labels >= 2, frequency / np.maximum(labels - 1, 1), 0)
    matrix = as_dense((counts.T * share) @ counts)
    np.fill_diagonal(matrix, share @ (counts**2 - counts))
    return matrix


@dataclass(frozen=True, eq=False)
class Metric:
    """A level of measurement on given categories."""

    level: str
    values: Floats  # the categories' numbers, or their positions where numbers play no part
    distances: Floats | None = None  # category x category, where no shorter formula sums them

    @classmethod
    def of(cls, ratings: Ratings, level: str) -> Self:
        if level not in LEVELS:
            raise ValueError(f"The level must be one of {', '.join(LEVELS)}, not {level!r}.")
        purpose = f"{level.capitalize()} alpha"
        if level == "ordinal":
            ratings.require_order(purpose)
        positions = np.arange(len(ratings.categories), dtype=float)
        if level in ("nominal", "ordinal"):
            return cls(level, positions)
        if level in SET_LEVELS:
            return cls(level, positions, _set_distances(ratings.categories, masi=level == "masi"))
        values = ratings.numbers(purpose)
        if level == "interval":
            return cls(level, values)
        if (values < 0).any():
            raise ValueError("Ratio alpha needs categories that are not negative.")
        gaps = ratio(values[:, None] - values, values[:, None] + values)
        return cls(level, values, np.nan_to_num(gaps) ** 2)

    def alpha(self, counts: Counts) -> Statistic:
        """Alpha as a function of the weights of these patterns."""
        per_pair = 1 / np.maximum(counts.sum(axis=1) - 1, 1)
        sums = self._distance_sums(counts)

        def statistic(weights: Floats) -> Floats:
            margins = weights @ counts
            within, between = sums(margins)
            observed = (weights * (within * per_pair)).sum(axis=1)
            expected = np.where((margins > 0).sum(axis=1) > 1, between, 0)
            return 1 - ratio((margins.sum(axis=1) - 1) * observed, expected)

        return statistic

    def alpha_of_two(self, first: Integers, second: Integers) -> Statistic:
        """The same for cells of a cross-table; a cell outside the categories is left out."""
        size = len(self.values)
        inside = np.maximum(first, second) < size
        return self.alpha((one_hot(first, size) + one_hot(second, size)) * inside[:, None])

    def _distance_sums(self, counts: Counts) -> Callable[[Floats], tuple[Floats, Floats]]:
        """Distances summed over the pairs of labels within each pattern, and over all pairs."""
        if self.level == "ordinal":
            return lambda margins: _rank_distance_sums(counts, margins)
        summed = {"nominal": _mismatches, "interval": self._squares}.get(self.level, self._by_table)
        within = summed(counts)
        return lambda margins: (within, summed(margins))

    def _squares(self, counts: Counts) -> Floats:
        centred = self.values - (self.values.mean() if len(self.values) else 0)
        return _squared_gaps(counts.sum(axis=1), counts @ centred, counts @ centred**2)

    def _by_table(self, counts: Counts) -> Floats:
        step = _CELLS_AT_ONCE // max(len(self.values), 1)
        blocks = (counts[start : start + step] for start in range(0, counts.shape[0], step))
        return np.concatenate([(block * (block @ self.distances)).sum(axis=1) for block in blocks])


def _set_distances(categories: Sequence[Hashable], *, masi: bool) -> Floats:
    sets = [as_set(category) for category in categories]
    labels = frozenset[Hashable]().union(*sets)
    members = np.array([[label in chosen for label in labels] for chosen in sets], dtype=float)
    members = members.reshape(len(sets), len(labels))
    sizes, shared = members.sum(axis=1), members @ members.T
    similarity = np.nan_to_num(ratio(shared, sizes[:, None] + sizes - shared), nan=1)
    if masi:
        is_subset = shared == np.minimum(sizes[:, None], sizes)
        similarity *= np.select([similarity == 1, is_subset], [1, 2 / 3], 1 / 3)
    return 1 - similarity


def _mismatches(counts: Counts) -> Floats:
    return np.asarray(counts.sum(axis=1) ** 2 - (counts**2).sum(axis=1))


def _squared_gaps(n: Floats, total: Floats, total_of_squares: Floats) -> Floats:
    """The sum of (x - y)^2 over all ordered pairs among n numbers."""
    return 2 * (n * total_of_squares - total**2)


def _rank_distance_sums(counts: Counts, margins: Floats) -> tuple[Floats, Floats]:
    # The ordinal distance is the squared gap between mid-ranks, which move with the margins.
    n = margins.sum(axis=1)
    ranks = margins.cumsum(axis=1) - margins / 2 - n[:, None] / 2
    within = _squared_gaps(counts.sum(axis=1), ranks @ counts.T, ranks**2 @ counts.T)
    between = _squared_gaps(n, (margins * ranks).sum(axis=1), (margins * ranks**2).sum(axis=1))
    return within, between
