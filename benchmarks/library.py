"""Times `scoring` beside krippendorff and scikit-learn, from the same long table, in CPU time.

python -m benchmarks.library
"""

import os
import time
import tracemalloc
from itertools import combinations

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import krippendorff
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

import scoring
from benchmarks.workload import shown
from scoring.intervals import RESAMPLES


def long_table(units, coders, per_unit, values=5):
    random = np.random.default_rng(0)
    truth = np.repeat(random.integers(values, size=units), per_unit)
    guesses = random.integers(values, size=len(truth))
    steps = np.arange(per_unit) * random.integers(1, coders // per_unit + 1, size=(units, 1))
    return pd.DataFrame(
        {
            "unit": np.repeat(np.arange(units), per_unit),
            "coder": ((random.integers(coders, size=(units, 1)) + steps) % coders).ravel(),
            "label": np.where(random.random(len(truth)) < 0.8, truth, guesses),
        }
    )


def matrix(frame):
    return frame.pivot(index="coder", columns="unit", values="label").to_numpy(dtype=float)


def peer_alpha(data):
    return krippendorff.alpha(data, level_of_measurement="nominal")


def peer_bootstrap(frame):
    data, random = matrix(frame), np.random.default_rng(0)
    for _ in range(1000):
        peer_alpha(data[:, random.integers(data.shape[1], size=data.shape[1])])
    return peer_alpha(data)


def peer_pairs(frame):
    kappas = []
    for first, second in combinations(matrix(frame), 2):
        both = ~np.isnan(first + second)
        kappas.append(cohen_kappa_score(first[both], second[both]) if both.any() else np.nan)
    return np.nanmean(kappas)


def our_alpha(level="nominal", **options):
    return lambda frame: scoring.alpha(scoring.Ratings.from_long(frame), level, **options).value


def our_pairs(frame):
    return np.nanmean(scoring.pairwise(scoring.Ratings.from_long(frame), "cohen_kappa"))


WORK = {
    "α, 1M units, 3 of 50 coders each": (
        (1_000_000, 50, 3),
        our_alpha(confidence=None),
        lambda frame: peer_alpha(matrix(frame)),
    ),
    f"α with its interval, 30,000 units × 5 coders ({RESAMPLES:,} resamples; the peer 1,000)": (
        (30_000, 5, 5),
        our_alpha(),
        peer_bootstrap,
    ),
    "interval α with its interval, 1,000 distinct values, 30,000 units × 3": (
        (30_000, 3, 3, 1000),
        our_alpha("interval"),
        None,  # krippendorff would need an array of units x values x values
    ),
    "all pairs' κ, 30,000 units, 3 of 50 coders each": ((30_000, 50, 3), our_pairs, peer_pairs),
    "all pairs' κ, 30,000 units, all 50 coders each": ((30_000, 50, 50), our_pairs, peer_pairs),
}


def timed(work, frame):
    started = time.process_time()
    value = work(frame)
    return time.process_time() - started, value


def peak_megabytes(work, frame):
    tracemalloc.start()
    work(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main():
    print("| work | `scoring` | its peak memory | peer | ratio |\n|---|---|---|---|---|")
    for name, (shape, ours, peer) in WORK.items():
        frame = long_table(*shape)
        taken, value = sorted(timed(ours, frame) for _ in range(3))[1]
        beside = " | "
        if peer:
            peer_taken, peer_value = timed(peer, frame)
            assert abs(value - peer_value) < 1e-9, "the two disagree"
            beside = f"{shown(peer_taken)} | {peer_taken / taken:.0f}x"
        memory = peak_megabytes(ours, frame)
        print(f"| {name} | {shown(taken)} | {memory:.0f} MB | {beside} |", flush=True)


if __name__ == "__main__":
    main()
