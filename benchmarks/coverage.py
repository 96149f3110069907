"""How often alpha's default 95% interval contains the true alpha, by simulation.

python -m benchmarks.coverage [--replicates N] [--errors guess|slip]
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy.optimize import brentq

import scoring

CATEGORIES = {"nominal": 2, "ordinal": 4}
UNITS, CODERS = (30, 100, 500), (2, 3, 5)
PREVALENCES, ALPHAS = (0.05, 0.2, 0.5), (0.4, 0.7, 0.9)


def true_alpha(truth, answers):
    """Of an endless sample. On two categories the ordinal distance is the nominal one."""
    coincidences = answers.T @ np.diag(truth) @ answers
    shares = coincidences.sum(axis=0)
    ranks = shares.cumsum() - shares / 2
    distances = (ranks[:, None] - ranks) ** 2
    return 1 - (coincidences * distances).sum() / (shares @ distances @ shares)


def population(errors, size, prevalence, alpha):
    """The true categories' shares, and a coder's chance of each answer to each."""
    truth = np.array([*[(1 - prevalence) / (size - 1)] * (size - 1), prevalence])

    def answers(noise):
        if errors == "guess":  # at random, in proportion to the categories' shares
            return (1 - noise) * np.eye(size) + noise * truth
        slips = noise ** np.abs(np.arange(size)[:, None] - np.arange(size))  # likelier if near
        return slips / slips.sum(axis=1, keepdims=True)

    return truth, answers(brentq(lambda noise: true_alpha(truth, answers(noise)) - alpha, 0, 1))


def simulate(job):
    """One cell's coverage, mean width, and share of replicates with no alpha."""
    seed, errors, replicates, (level, n, coders, prevalence, alpha) = job
    size, random = CATEGORIES[level], np.random.default_rng(seed)
    truth, answers = population(errors, size, prevalence, alpha)
    coder, unit = np.indices((coders, n)).reshape(2, -1)
    limits = []
    for _ in range(replicates):
        thresholds = answers.cumsum(axis=1)[random.choice(size, n, p=truth), :-1]
        label = (random.random((coders, n, 1)) > thresholds).sum(axis=2).ravel()
        ratings = scoring.Ratings(unit, coder, label, range(n), range(coders), range(size))
        estimate = scoring.alpha(ratings, level)
        if estimate.value is not None:
            limits.append((estimate.low, estimate.high))
    low, high = np.array(limits).T
    return ((low <= alpha) & (alpha <= high)).mean(), (high - low).mean(), 1 - len(low) / replicates


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=2000)
    parser.add_argument("--errors", choices=["guess", "slip"], default="guess")
    options = parser.parse_args()
    cells = list(product(CATEGORIES, UNITS, CODERS, PREVALENCES, ALPHAS))
    jobs = [(seed, options.errors, options.replicates, cell) for seed, cell in enumerate(cells)]
    with ProcessPoolExecutor() as pool:
        results = dict(zip(cells, pool.map(simulate, jobs), strict=True))

    print("| level | units | prevalence | mean coverage | lowest | mean width | most undefined |")
    print("|---|---|---|---|---|---|---|")
    for level, n, prevalence in product(CATEGORIES, UNITS, PREVALENCES):
        found = [results[level, n, m, prevalence, a] for m, a in product(CODERS, ALPHAS)]
        coverage, width, undefined = np.array(found).T
        print(
            f"| {level} | {n} | {prevalence:.0%} | {coverage.mean():.1%} | {coverage.min():.1%} "
            f"| {width.mean():.2f} | {undefined.max():.1%} |"
        )
    coverage = np.array([result[0] for result in results.values()])
    print(
        f"\nMean coverage {coverage.mean():.1%}; at least 93% in {(coverage >= 0.93).sum()} of "
        f"{len(cells)} cells; lowest {coverage.min():.1%}, at {cells[coverage.argmin()]}."
    )


if __name__ == "__main__":
    main()
