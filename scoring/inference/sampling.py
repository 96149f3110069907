"""Seeded draws: the order of a sample, and a document's split."""

import hashlib
from collections.abc import Mapping

import numpy as np

from scoring.arrays import Integers


def seeded_order(size: int, *, seed: int = 0) -> Integers:
    """A random order of range(size). Its first n are a simple random sample, for every n."""
    # NumPy keeps RandomState's stream fixed across releases, so a published seed stays valid.
    return np.random.RandomState(seed).permutation(size).astype(np.int64)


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
