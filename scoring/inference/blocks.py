"""Groups of coders in which every coder, and every pair of coders, occurs about equally often.

A block is the coders of one unit. Most blocks come from complete rounds of all combinations, which
are balanced exactly. Next come orbits: a base block shifted to each place on a ring of the coders,
which gives everyone the same share, and the same overlap to pairs that are equally far apart.
The last few blocks are chosen one coder at a time.
"""

import math
from itertools import chain, combinations

import numpy as np

from scoring.arrays import Floats, Integers

_TRADES_A_SEAT, _MAX_PRODUCTS = 12, 10**10  # the latter stops a large team's search within a second


def balanced_blocks(
    n_of_size: Integers, n_coders: int, random: np.random.Generator
) -> dict[int, Integers]:
    """For each size k, `n_of_size[k]` rows of k different coders."""
    ring = np.arange(n_coders)
    gap = (ring[:, None] - ring) % max(n_coders, 1)
    by_gap, parts, loose = np.zeros(n_coders), {}, list[int]()
    for size in range(len(n_of_size) - 1, 0, -1):
        rounds, rest = divmod(int(n_of_size[size]), math.comb(n_coders, size))
        n_orbits = max(rest // n_coders - 1, 0)  # one is left loose, to even out the others
        bases = _base_blocks(n_orbits, size, gap, by_gap, random)
        orbits = (bases[:, None, :] + ring[:, None]) % n_coders
        parts[size] = [_all_combinations(n_coders, size, rounds), orbits.reshape(-1, size)]
        loose += [size] * (rest - n_orbits * n_coders)
    for members in _loose_blocks(loose, by_gap[gap], random):
        parts[int(members.sum())].append(np.flatnonzero(members)[None, :])
    return {size: np.concatenate(blocks) for size, blocks in parts.items()}


def _all_combinations(n_coders: int, size: int, times: int) -> Integers:
    every = chain.from_iterable(combinations(range(n_coders), size)) if times else ()
    return np.tile(np.fromiter(every, np.int64).reshape(-1, size), (times, 1))


def _base_blocks(
    count: int, size: int, gap: Integers, by_gap: Floats, random: np.random.Generator
) -> Integers:
    """Adds to `by_gap` the units that their orbits give to two coders who are so far apart."""
    bases, n_coders = np.zeros((count, size), dtype=np.int64), len(gap)
    earlier: dict[bytes, int] = {}
    done = 0
    while done < count:
        # Blocks that have brought the overlaps back to an earlier shape can simply be repeated.
        shape = (by_gap[1:] - by_gap[1:2]).tobytes()
        period = done - earlier.setdefault(shape, done)
        if period and (repeated := (count - done) // period * period):
            bases[done : done + repeated] = np.tile(
                bases[done - period : done], (repeated // period, 1)
            )
            done, earlier = done + repeated, {}
            continue
        block, noise = bases[done], random.random(n_coders)
        for at in range(1, size):
            gaps = gap[block[:at]]
            # Half way round the ring, a gap and its reverse are the same pair twice.
            cost = by_gap[gaps].sum(axis=0) + (2 * gaps == n_coders).sum(axis=0) / 2 + noise / 2
            cost[block[:at]] = np.inf
            block[at] = cost.argmin()
            added = np.bincount(gaps[:, block[at]], minlength=n_coders)
            by_gap += added + added[gap[0]]
        done += 1
    return bases


def _loose_blocks(sizes: list[int], overlap: Floats, random: np.random.Generator) -> Floats:
    """Block x coder, 1 for a member: of those with the least work, who has met the others least."""
    members, load = np.zeros((len(sizes), len(overlap))), np.zeros(len(overlap))
    for block, size in zip(members, sizes, strict=True):
        met = random.random(len(overlap))
        for _ in range(size):
            coder = np.lexsort((met, load, block))[0]
            met += overlap[coder]
            _join(block, coder, 1, overlap)
            load[coder] += 1
    _even_out(members, overlap, random)
    return members


def _even_out(members: Floats, overlap: Floats, random: np.random.Generator) -> None:
    """Let two coders trade blocks wherever that does not raise the sum of squared overlaps."""
    pairs, sizes = ~np.eye(len(overlap), dtype=bool), members.sum(axis=1)
    block_of, coder_of = np.nonzero(members)
    affordable = _MAX_PRODUCTS // max(len(members) * overlap.size, 1)
    for _ in range(min(_TRADES_A_SEAT * len(block_of), affordable)):
        if np.ptp(overlap[pairs]) <= 1:
            return
        seat = random.integers(len(block_of))
        block, coder, met = members[block_of[seat]], coder_of[seat], members @ overlap
        change = (
            (met[block_of[seat], coder_of] - met[block_of[seat], coder])
            + (met[block_of, coder] - met[block_of, coder_of])
            - 2 * overlap[coder, coder_of]
            + (sizes + block.sum() - 2 - 2 * members @ block)[block_of]
            + random.random(len(block_of))
        )
        change[block[coder_of] + members[block_of, coder] > 0] = np.inf
        other = change.argmin()
        if change[other] < 1:
            for at, joining in ((seat, coder_of[other]), (other, coder)):
                _join(members[block_of[at]], coder_of[at], -1, overlap)
                _join(members[block_of[at]], joining, 1, overlap)
                coder_of[at] = joining


def _join(block: Floats, coder: int, change: int, overlap: Floats) -> None:
    """With a change of -1, leave."""
    block[coder] = 0
    overlap[coder] += change * block
    overlap[:, coder] += change * block
    block[coder] = change > 0
