"""Samples: their sizes, their seeded order, a unit's chance of being in one; and splits."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from scoring.arrays import Floats, Integers


def seeded_order(size: int, *, seed: int = 0) -> Integers:
    """A random order of range(size). Its first n are a simple random sample, for every n."""
    # NumPy keeps RandomState's stream fixed across releases, so a published seed stays valid.
    return np.random.RandomState(seed).permutation(size).astype(np.int64)


def ranks_within(strata: Integers, *, seed: int = 0) -> Integers:
    """Each item's place, from 0, in a random order of its own stratum."""
    strata, order = np.asarray(strata), seeded_order(len(strata), seed=seed)
    order = order[np.argsort(strata[order], kind="stable")]
    grouped, ranks = strata[order], np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(grouped, grouped)
    return ranks


def allocate(
    populations: Sequence[int],
    total: int,
    *,
    equal: bool = False,
    already: Sequence[int] | None = None,
) -> list[int]:
    """How many of `total` units to draw from each stratum: in proportion to its size, or equally.

    No stratum gets more than it has, or fewer than `already`. Each one that has units gets one, or
    it would drop out of every estimate, and as far as `total` allows two, which a variance needs.
    """
    sizes = np.asarray(populations, dtype=np.int64)
    drawn = np.zeros_like(sizes) if already is None else np.asarray(already, dtype=np.int64)
    if drawn.shape != sizes.shape or ((drawn < 0) | (drawn > sizes)).any():
        raise ValueError("Each stratum needs a size, and cannot have given more units than it has.")
    if total > sizes.sum():
        raise ValueError(f"A sample of {total:,} is more than the {sizes.sum():,} units there are.")
    if total < drawn.sum():
        raise ValueError(f"A sample of {total:,} is less than the {drawn.sum():,} already drawn.")
    one, two = (np.clip(least, drawn, sizes) for least in (1, 2))
    if total < one.sum():
        raise ValueError(
            f"A sample of {total:,} cannot reach all {np.count_nonzero(sizes):,} strata. "
            f"Draw at least {one.sum():,} units, or use fewer strata."
        )
    least, most = (two, sizes) if total >= two.sum() else (one, two)
    weights = np.ones(len(sizes)) if equal else sizes.astype(float)
    return list(apportion(total, weights, least, most).tolist())


def apportion(total: int, weights: Floats, least: Integers, most: Integers) -> Integers:
    """Whole shares of `total`, in proportion to weights of 1 or more as far as their limits allow.

    Quotas are rounded by largest remainder; of equal remainders, the earlier goes first.
    """
    low, high = 0.0, float(total)
    for _ in range(100):
        rate = (low + high) / 2
        fits = np.clip(rate * weights, least, most).sum() <= total
        low, high = (rate, high) if fits else (low, rate)
    quota = np.clip(low * weights, least, most)
    shares = quota.astype(np.int64)
    by_remainder = np.argsort(np.round(shares - quota, 9), kind="stable")
    shares[by_remainder[: total - shares.sum()]] += 1
    return shares


def combined_probability(probabilities: Floats) -> Floats:
    """By unit, the chance of being in any of several independent samples: 1 - prod(1 - p).

    Samples are in rows, with 0 or NaN for a unit that one could not draw. NaN where none could.
    """
    chances = np.asarray(probabilities, dtype=float)
    if chances.ndim != 2 or ((chances < 0) | (chances > 1)).any():
        raise ValueError("Probabilities must be a table of samples x units, from 0 to 1.")
    combined = np.zeros(chances.shape[1])
    for chance in np.nan_to_num(chances):
        combined += chance * (1 - combined)  # in this form a lone p comes back to the last digit
    return np.where(combined > 0, combined, np.nan)


def document_split(document_id: str, shares: Mapping[str, float], *, seed: int = 0) -> str:
    """The name of the share that a document falls in, whatever else the corpus holds."""
    digest = hashlib.blake2b(f"{seed}:{document_id}".encode(), digest_size=6).digest()
    point = int.from_bytes(digest) / 2**48 * sum(shares.values())
    *earlier, last = shares
    for name in earlier:
        point -= shares[name]
        if point < 0:
            return name
    return last
