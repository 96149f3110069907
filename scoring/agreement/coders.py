"""Each coder against the team, and against their own earlier answers."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from scoring import intervals
from scoring.agreement.alpha import Metric
from scoring.agreement.pairs import CoderPair, coder_pairs
from scoring.agreement.patterns import Patterns
from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, Integers, cross_table, one_hot, ratio
from scoring.estimate import Estimate

MIN_UNITS = 20  # with fewer, nobody is pointed out
FALSE_ALARMS = 0.05  # the chance of pointing out anyone in a team of equally good coders
_ALONE = "This coder shares no unit with another."


@dataclass(frozen=True, slots=True)
class CoderProfile:
    coder: Hashable
    n_labels: int
    shares: list[float]  # by category, of their labels on shared units, or without those on all
    others_shares: list[float | None]  # of the others' labels on the same units
    agreement: Estimate  # the share of the others on a unit who gave the same label
    alpha_without: Estimate
    differs: bool  # they agree less than the others do, beyond sampling error
    is_constant: bool  # they nearly always give one category, where the others do not


def by_coder(ratings: Ratings, level: str = "nominal") -> list[CoderProfile]:
    """`alpha_without` has no interval, and is no test: for the worst coder it rises by chance."""
    patterns, metric = ratings.patterns, Metric.of(ratings, level)
    n_coders, size = len(ratings.coders), len(ratings.categories)
    # A coder's labels, too, come down to how often they gave each label in each pattern.
    keys = (ratings.coder * len(patterns.frequency) + patterns.of_unit[ratings.unit]) * size
    cases, times = np.unique(keys + ratings.label, return_counts=True)
    coder_and_pattern, label = np.divmod(cases, max(size, 1))
    coder, pattern = np.divmod(coder_and_pattern, max(len(patterns.frequency), 1))
    use = cross_table(ratings.coder, ratings.label, (n_coders, size))
    critical = NormalDist().inv_cdf(FALSE_ALARMS / max(n_coders, 1))
    profiles = []
    for at, name in enumerate(ratings.coders):
        own = _Own(patterns, pattern[coder == at], label[coder == at], times[coder == at])
        given = own.on_shared_units if own.on_shared_units.any() else use[at]
        shares, others = np.nan_to_num(ratio(given, given.sum())), own.others_shares()
        agreement, favourite = own.agreement(), int(shares.argmax()) if size else 0
        enough = agreement.n >= MIN_UNITS
        profiles.append(
            CoderProfile(
                coder=name,
                n_labels=int(use[at].sum()),
                shares=shares.tolist(),
                others_shares=[None if math.isnan(share) else share for share in others.tolist()],
                agreement=agreement,
                alpha_without=own.removed().estimate(metric.alpha, confidence=None, seed=0),
                differs=enough and own.z() < critical,
                is_constant=enough and bool(shares[favourite] >= 0.95 and others[favourite] < 0.75),
            )
        )
    return profiles


class _Own:
    """One coder's cases: a pattern, their label in it, and how many units are like that."""

    def __init__(self, team: Patterns, pattern: Integers, label: Integers, times: Integers) -> None:
        self.team, self.times = team, times.astype(float)
        self.others = team.dense[pattern] - one_hot(label, team.dense.shape[1])
        self.n_others = self.others.sum(axis=1)
        self.on_shared_units = np.bincount(label, times * (self.n_others > 0), team.dense.shape[1])
        self.agreeing = np.nan_to_num(
            ratio(self.others[np.arange(len(label)), label], self.n_others)
        )
        self.elsewhere = team.frequency - np.bincount(pattern, times, len(team.frequency))

    def others_shares(self) -> Floats:
        weights = self.times / np.maximum(self.n_others, 1)
        return ratio(weights @ self.others, self.times[self.n_others > 0].sum())

    def agreement(self) -> Estimate:
        shared = self.n_others > 0
        return intervals.mean_share(self.agreeing[shared], self.times[shared], if_undefined=_ALONE)

    def removed(self) -> Patterns:
        return Patterns(
            np.vstack([self.team.dense, self.others]),
            np.concatenate([self.elsewhere, self.times]),
            np.zeros(0, dtype=np.int64),
        )

    def z(self) -> float:
        """Their agreement with the others, less the others' among themselves, in standard errors.

        That is compared on the same unit where it has three labels, so that hard units do not
        count against anyone; a unit with two is compared with the doubly coded units of others.
        """
        pairs = self.n_others * (self.n_others - 1)
        gap = np.nan_to_num(
            self.agreeing - ratio((self.others * (self.others - 1)).sum(axis=1), pairs)
        )
        total, variance = self.times @ gap, self.times @ gap**2

        mine, theirs = self.times * (self.n_others == 1), self.elsewhere * (self.team.n_labels == 2)
        if mine.sum() and theirs.sum():
            agreed, n = mine @ self.agreeing, mine.sum() + theirs.sum()
            rate = (agreed + theirs @ (self.team.dense.max(axis=1) == 2)) / n
            total += agreed - mine.sum() * rate
            variance += rate * (1 - rate) * mine.sum() * theirs.sum() / n
        # Half a unit is given back, since the total moves in steps.
        return float((total + 0.5) / math.sqrt(variance)) if variance else 0.0


def identical_pairs(pairs: Sequence[CoderPair]) -> list[CoderPair]:
    """Pairs that never disagree, on more units than the other pairs' agreement makes plausible."""
    overlapping = [pair for pair in pairs if pair.n]
    n_all, agreed_all = sum(p.n for p in overlapping), sum(p.n_agreed for p in overlapping)

    def is_implausible(pair: CoderPair) -> bool:
        # Without other pairs to go by, honest coders are taken to agree on 19 units in 20.
        rate = (agreed_all - pair.n + 19) / (n_all - pair.n + 20)
        return bool(rate**pair.n < 0.001 / len(overlapping))

    return [
        pair
        for pair in overlapping
        if pair.n_agreed == pair.n >= MIN_UNITS
        and pair.cohen_kappa.value is not None
        and is_implausible(pair)
    ]


def self_agreement(earlier: Ratings, later: Ratings, level: str = "nominal") -> list[CoderPair]:
    """Each coder's agreement with themselves, on the units that they coded both times."""
    if list(earlier.categories) != list(later.categories):
        raise ValueError("Both sets of ratings need the same categories, in the same order.")
    position = {unit: at for at, unit in enumerate(later.units)}
    in_later = np.array([position.get(unit, -1) for unit in earlier.units], dtype=np.int64)
    unit_then, found = in_later[earlier.unit], []
    for now, name in enumerate(later.coders):
        if name not in earlier.coders:
            continue
        then = (earlier.coder == earlier.coders.index(name)) & (unit_then >= 0)
        again = later.coder == now
        both = Ratings(
            np.concatenate([unit_then[then], later.unit[again]]),
            np.repeat([0, 1], [then.sum(), again.sum()]),
            np.concatenate([earlier.label[then], later.label[again]]),
            later.units,
            [name, name],
            later.categories,
            later.ordered,
        )
        found += [pair for pair in coder_pairs(both, level=level) if pair.n]
    return found


@dataclass(frozen=True, slots=True)
class Pace:
    median: float | None  # seconds a unit
    of_others: float | None  # the median of the other coders' medians
    is_too_fast: bool  # under a second, or under a third of the others' time


def paces(coder: Integers, seconds: Floats, n_coders: int) -> list[Pace]:
    timed = [seconds[coder == at] for at in range(n_coders)]
    medians = {at: float(np.median(own)) for at, own in enumerate(timed) if len(own)}
    found = []
    for at, own in enumerate(timed):
        others = [median for other, median in medians.items() if other != at]
        usual = float(np.median(others)) if others else None
        too_fast = len(own) >= MIN_UNITS and medians[at] < max(1, (usual or 0) / 3)
        found.append(Pace(medians.get(at), usual, too_fast))
    return found
