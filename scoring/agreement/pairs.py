"""Agreement between each two coders."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from scoring import intervals
from scoring.agreement.alpha import Metric
from scoring.agreement.kappas import kappa_of_two
from scoring.agreement.patterns import ONE_CATEGORY, Cells
from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, Integers, indicator_matrix
from scoring.estimate import Estimate
from scoring.intervals import DEFAULT_SEED, Statistic

if TYPE_CHECKING:
    import pandas as pd

_MAX_DENSE_CELLS, _MAX_DENSE_PRODUCTS = 20_000_000, 4_000_000_000
_APART = Estimate.undefined("The two coders have no unit in common.")


@dataclass(frozen=True, slots=True)
class CoderPair:
    coders: tuple[Hashable, Hashable]
    n: int
    n_agreed: int
    cohen_kappa: Estimate
    alpha: Estimate


def pairwise(
    ratings: Ratings, coefficient: str = "cohen_kappa", *, level: str = "nominal"
) -> "pd.DataFrame":
    """Coder x coder table of "cohen_kappa", "alpha" or "n".

    The diagonal and undefined cells are NaN; `coder_pairs` gives the reasons and intervals.
    """
    import pandas as pd

    if coefficient not in ("cohen_kappa", "alpha", "n"):
        raise ValueError(f"coefficient must be 'cohen_kappa', 'alpha' or 'n', not {coefficient!r}.")
    pairs = coder_pairs(ratings, level=level, confidence=None)
    values = [pair.n if coefficient == "n" else getattr(pair, coefficient).value for pair in pairs]
    table = np.full((len(ratings.coders),) * 2, np.nan)
    above = np.triu_indices(len(table), k=1)
    table[above] = table.T[above] = np.array(values, dtype=float)
    return pd.DataFrame(table, index=list(ratings.coders), columns=list(ratings.coders))


def coder_pairs(
    ratings: Ratings,
    *,
    level: str = "nominal",
    confidence: float | None = 0.95,
    seed: int = DEFAULT_SEED,
) -> list[CoderPair]:
    """Cohen's kappa and alpha for every two coders, on the units that both coded."""
    metric, size = Metric.of(ratings, level), len(ratings.categories)
    pairs, cells, tables = _cross_tables(ratings)
    found = {}
    if len(pairs):
        values = _kappa_and_alpha(cells // size, cells % size, metric)(tables.astype(float))
        agreed = tables[:, cells // size == cells % size].sum(axis=1)
        for at, (pair, n) in enumerate(
            zip(pairs.tolist(), tables.sum(axis=1).tolist(), strict=True)
        ):
            limits: list[Floats | None] = [None, None]
            if confidence is not None:
                limits = list(_limits(cells, tables[at], metric, confidence, seed).T)
            kappa, alpha = (
                intervals.to_estimate(value, bounds, n=n, if_undefined=ONE_CATEGORY)
                for value, bounds in zip(values[at].tolist(), limits, strict=True)
            )
            found[divmod(pair, len(ratings.coders))] = (n, int(agreed[at]), kappa, alpha)
    return [
        CoderPair(
            (ratings.coders[a], ratings.coders[b]), *found.get((a, b), (0, 0, _APART, _APART))
        )
        for a, b in combinations(range(len(ratings.coders)), 2)
    ]


def _kappa_and_alpha(first: Integers, second: Integers, metric: Metric) -> Statistic:
    both = kappa_of_two(first, second, len(metric.values)), metric.alpha_of_two(first, second)
    return lambda weights: np.column_stack([statistic(weights) for statistic in both])


def _limits(at: Integers, filled: Integers, metric: Metric, confidence: float, seed: int) -> Floats:
    table = np.zeros((len(metric.values),) * 2, dtype=np.int64)
    table.flat[at] = filled
    cells = Cells.from_table(table)
    statistic = _kappa_and_alpha(cells.first, cells.second, metric)
    return intervals.bounds(
        statistic, cells.frequency, cells.prior, confidence=confidence, seed=seed
    )


def _cross_tables(ratings: Ratings) -> tuple[Integers, Integers, Integers]:
    """The pairs that share units, the cells in use, and the pair x cell counts."""
    n_coders, size = len(ratings.coders), len(ratings.categories)
    # With a column for each coder and category, the product with itself holds every cross-table.
    shape = (len(ratings.units), n_coders * size)
    dense = shape[0] * shape[1] < min(_MAX_DENSE_CELLS, _MAX_DENSE_PRODUCTS / max(shape[1], 1))
    given = indicator_matrix(ratings.unit, ratings.coder * size + ratings.label, shape, dense=dense)
    product = given.T @ given
    rows, columns = product.nonzero()
    above = rows // max(size, 1) < columns // max(size, 1)
    rows, columns = rows[above].astype(np.int64), columns[above].astype(np.int64)
    pair, cell = rows // size * n_coders + columns // size, rows % size * size + columns % size
    pairs, pair_at = np.unique(pair, return_inverse=True)
    cells, cell_at = np.unique(cell, return_inverse=True)
    tables = np.zeros((len(pairs), len(cells)), dtype=np.int64)
    if len(pairs):
        tables[pair_at, cell_at] = product[rows, columns]
    return pairs, cells, tables
