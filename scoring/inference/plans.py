"""Which coders get which unit."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from scoring.arrays import Booleans, Integers
from scoring.inference.blocks import balanced_blocks
from scoring.inference.sampling import apportion
from scoring.intervals import DEFAULT_SEED


def deal(
    needs: Sequence[int],
    n_coders: int,
    *,
    barred: Mapping[int, Collection[int]] = {},
    room: Sequence[int | None] | None = None,
    seed: int = DEFAULT_SEED,
) -> list[list[int]]:
    """For each unit u, `needs[u]` different coders, none of them in `barred[u]`.

    Coder c gets at most `room[c]` units. Without bars or room, shares differ by at most one and
    every two coders have about as many units in common. With them, units are left short only by
    as much as every other deal would leave them.
    """
    need = np.asarray(needs, dtype=np.int64)
    if n_coders < 0 or (need < 0).any():
        raise ValueError("The number of coders cannot be negative.")
    if room is not None and len(room) != n_coders:
        raise ValueError(f"room needs one entry for each of the {n_coders} coders.")
    most = np.array([len(need) if n is None else n for n in room or [None] * n_coders], np.int64)
    team = np.flatnonzero(most > 0)
    allowed = _allowed(barred, n_coders, len(need))[team]
    random, held = np.random.default_rng(seed), np.zeros_like(allowed)
    need = np.minimum(need, allowed.sum(axis=0))
    names = random.permutation(len(team))
    for size, blocks in balanced_blocks(np.bincount(need), len(team), random).items():
        held[names[blocks], random.permutation(np.flatnonzero(need == size))[:, None]] = True
    if barred or room is not None:
        _Repair(held, allowed, need, most[team], random).run()
    coder, unit = np.divmod(np.flatnonzero(held), max(len(need), 1))
    coders = team[coder[np.argsort(unit, kind="stable")]].tolist()
    ends = np.bincount(unit, minlength=len(need)).cumsum().tolist()
    return [coders[start:end] for start, end in pairwise([0, *ends])]


def _allowed(barred: Mapping[int, Collection[int]], n_coders: int, n_units: int) -> Booleans:
    unit = np.repeat(np.fromiter(barred, np.int64), [len(coders) for coders in barred.values()])
    coder = np.fromiter(chain.from_iterable(barred.values()), np.int64)
    if ((unit < 0) | (unit >= n_units) | (coder < 0) | (coder >= n_coders)).any():
        raise ValueError(f"Bars must be positions among {n_units} units and {n_coders} coders.")
    allowed = np.ones((n_coders, n_units), dtype=bool)
    allowed[coder, unit] = False
    return allowed


class _Repair:
    """Takes from `held` (coder x unit) what bars and room forbid, and deals that again.

    It is a maximum flow, found by shortest augmenting paths that move many units at a time.
    """

    def __init__(
        self,
        held: Booleans,
        allowed: Booleans,
        need: Integers,
        room: Integers,
        random: np.random.Generator,
    ) -> None:
        held &= allowed
        self.held, self.free, self.random = held, allowed & ~held, random
        self.missing, self.load = need - held.sum(axis=0), held.sum(axis=1)
        self.room = np.minimum(room, allowed.sum(axis=1))

    def run(self) -> None:
        for coder in np.flatnonzero(self.load > self.room).tolist():
            own = self.random.permutation(np.flatnonzero(self.held[coder]))
            self._move(coder, own[self.room[coder] :], -1)
        equally = np.ones(len(self.room))
        while count := min(self.missing.sum(), (self.room - self.load).sum()):
            share = apportion(self.load.sum() + count, equally, self.load, self.room)
            short = np.flatnonzero(self.missing)
            for coder in self.random.permutation(np.flatnonzero(share > self.load)).tolist():
                units = self.random.permutation(short[self.free[coder, short]])
                # The neediest first, or the last coder is left with two places on one unit.
                units = units[np.argsort(-self.missing[units], kind="stable")]
                self._move(coder, units[: share[coder] - self.load[coder]], 1)
                short = short[self.missing[short] > 0]
            while path := self._path(share > self.load):
                self._pass_along(path, share[path[-1]] - self.load[path[-1]])
            # Whoever could not reach their share never will, so the others take the rest.
            self.room = np.where(self.load < share, self.load, self.room)

    def _path(self, has_room: Booleans) -> list[int]:
        """Coders of whom the first can take a short unit, and each next one a unit of the last."""
        layers, seen, wanted = [np.flatnonzero(has_room)], has_room.copy(), self.missing > 0
        while len(layers[-1]):
            takeable = self.free[layers[-1]].any(axis=0)
            if (takeable & wanted).any():
                found = []
                for layer in reversed(layers):
                    offers = [np.count_nonzero(self.free[coder] & wanted) for coder in layer]
                    found.append(int(layer[np.argmax(offers)]))
                    wanted = self.held[found[-1]]
                return found
            relieved = (self.held & takeable).any(axis=1) & ~seen
            seen |= relieved
            layers.append(np.flatnonzero(relieved))
        return []

    def _pass_along(self, coders: list[int], most: int) -> None:
        sources = [self.missing > 0, *self.held[coders[:-1]]]
        offers = [np.flatnonzero(s & self.free[c]) for s, c in zip(sources, coders, strict=True)]
        count = min(most, *map(len, offers))
        for at, offer in enumerate(offers):
            units = self.random.choice(offer, count, replace=False)
            self._move(coders[at], units, 1)
            if at:
                self._move(coders[at - 1], units, -1)

    def _move(self, coder: int, units: Integers, change: int) -> None:
        self.held[coder, units], self.free[coder, units] = change > 0, change < 0
        self.missing[units] -= change
        self.load[coder] += change * len(units)
