"""Times Dawid-Skene beside Crowd-Kit's, from the same long table, in CPU time.

python -m benchmarks.consensus

Crowd-Kit is installed from PyPI into a folder of its own.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import scoring
from benchmarks.library import long_table, peak_megabytes, timed
from benchmarks.workload import shown

RELEASE = "crowd-kit==1.4.2"
ITERATIONS = 20
PEER = """
import sys, time
import numpy as np, pandas as pd
from crowdkit.aggregation import DawidSkene

frame = pd.DataFrame(np.load("labels.npy"), columns=["task", "worker", "label"])
started = time.process_time()
model = DawidSkene(n_iter=int(sys.argv[1]), tol=-np.inf).fit(frame)
print(time.process_time() - started, len(model.loss_history_))
np.save("winners.npy", model.labels_.sort_index().to_numpy(dtype=int))
"""
WORK = {
    "1M labels, 3 of 20 coders a unit, 3 categories": ((333_334, 20, 3, 3), True),
    "1M labels, 3 of 50 coders a unit, 5 categories": ((333_334, 50, 3, 5), True),
    "1M labels, 3 of 1,000 coders a unit, 5 categories": ((333_334, 1000, 3, 5), True),
    "1M labels, 10 of 200 coders a unit, 2 categories": ((100_000, 200, 10, 2), True),
    "100,000 labels, 3 of 200 coders a unit, 200 categories": ((33_334, 200, 3, 200), False),
}


def install():
    venv = Path(tempfile.gettempdir(), RELEASE)
    if not any(venv.glob("lib/*/site-packages/crowdkit")):
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", RELEASE], check=True)
    return venv / "bin" / "python"


def ours(frame):
    ratings = scoring.Ratings.from_long(frame)
    return scoring.dawid_skene(ratings, max_iterations=ITERATIONS, tolerance=0).winner


def peer(frame):
    """Its seconds, without starting Python and loading the table, and its winners."""
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "labels.npy"), frame.to_numpy())
        command = [install(), "-c", PEER, str(ITERATIONS)]
        taken, iterations = subprocess.check_output(command, cwd=folder, env=offline).split()
        assert int(iterations) == ITERATIONS, "the peer stopped early"
        return float(taken), np.load(Path(folder, "winners.npy"))


def main():
    print(f"| {ITERATIONS} iterations | `scoring` | its peak memory | Crowd-Kit | ratio |")
    print("|---|---|---|---|---|")
    for name, (shape, compared) in WORK.items():
        frame = long_table(*shape)
        taken, winners = sorted((timed(ours, frame) for _ in range(3)), key=lambda run: run[0])[1]
        beside = " | "
        if compared:
            peer_taken, peer_winners = peer(frame)
            assert (winners == peer_winners).mean() > 0.9999, "the two disagree"
            beside = f"{shown(peer_taken)} | {peer_taken / taken:.0f}x"
        memory = peak_megabytes(ours, frame)
        print(f"| {name} | {shown(taken)} | {memory:.0f} MB | {beside} |", flush=True)


if __name__ == "__main__":
    main()
