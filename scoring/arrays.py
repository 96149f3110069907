"""Array types, and arithmetic in which 0/0 is NaN without a warning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    divisor = np.asarray(denominator, dtype=float)
    return np.asarray(np.asarray(numerator) / np.where(divisor == 0, np.nan, divisor))


def cross_table(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Integers:
    """How often each (row, column) occurs."""
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def one_hot(positions: Integers, width: int) -> Floats:
    return np.asarray(positions[:, None] == np.arange(width), dtype=float)


def expand_ranges(starts: Integers, lengths: Integers) -> Integers:
    """range(start, start + length) for each pair, joined end to end."""
    offsets = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - offsets, lengths) + np.arange(lengths.sum()))


def indicator_matrix(
    rows: Integers, columns: Integers, shape: tuple[int, int], *, dense: bool
) -> Any:
    """Ones at these places; sparse, repeats add up. Dense, it counts exactly to 16 million."""
    if dense:
        matrix = np.zeros(shape, dtype=np.float32)
        matrix[rows, columns] = 1
        return matrix
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows)), (rows, columns)), shape)


def stacked(upper: Any, lower: Any) -> Any:
    """One matrix above the other; both are dense, or both sparse."""
    if isinstance(upper, np.ndarray):
        return np.vstack([upper, lower])
    from scipy.sparse import vstack

    return vstack([upper, lower], format="csr")
