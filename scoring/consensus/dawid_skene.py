"""Consensus that weighs each coder by the errors that they seem to make."""

from dataclasses import dataclass

import numpy as np

from scoring.agreement.patterns import Patterns
from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, indicator_matrix, ratio
from scoring.consensus.votes import Vote, majority_vote

_FLOOR = 110 * 2.0**-40  # 1e-10, on the grid: no single label rules a category out for good
_NO_EVIDENCE = 1e-6  # units; less than this is only the floor's echo
_EQUAL = 1e-9
_CELLS_AT_ONCE = 40_000  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class DawidSkene(Vote):
    probabilities: Floats  # unit x category; NaN for a unit without labels
    priors: Floats
    confusion: Floats  # coder x true x given; NaN for a row with no evidence
    converged: bool
    iterations: int


def dawid_skene(
    ratings: Ratings, *, min_votes: int = 1, max_iterations: int = 500, tolerance: float = 1e-6
) -> DawidSkene:
    """The most probable category of each unit, given one confusion matrix a coder.

    From each unit's vote shares T, two steps alternate until no T moves by `tolerance`:

    p_k = the mean of T_uk, and e_ckg = sum(T_uk where coder c gave g) / sum(T_uk where c coded)
    T_uk is proportional to p_k prod(e_ckg), over the labels g that coders c gave unit u

    Units with fewer than `min_votes` labels inform the model, but get no winner.
    Dawid and Skene (1979), doi:10.2307/2346806.
    """
    if max_iterations < 1:
        raise ValueError(f"max_iterations must be at least 1, not {max_iterations}.")
    size = len(ratings.categories)
    probabilities = np.full((len(ratings.units), size), np.nan)
    priors, confusion = np.full(size, np.nan), np.full((len(ratings.coders), size, size), np.nan)
    winner, tied = np.full(len(ratings.units), -1), np.zeros(len(ratings.units), dtype=bool)
    converged, iterations = not len(ratings.label), 0
    if not converged:
        model = _Model(ratings)
        while not converged and iterations < max_iterations:
            converged, iterations = model.improve() < tolerance, iterations + 1
        belief, at = model.belief, model.of_unit
        probabilities[model.coded], priors[:] = 0, 0
        probabilities[np.ix_(model.coded, model.used)] = belief.T[at]
        priors[model.used] = model.priors()
        model.write_confusion(confusion)
        winner[model.coded] = model.used[belief.argmax(axis=0)][at]
        tied[model.coded] = ((belief >= belief.max(axis=0) - _EQUAL).sum(axis=0) > 1)[at]
    vote = majority_vote(ratings).decided(winner, tied, min_votes)
    return DawidSkene(
        **vars(vote),
        probabilities=probabilities,
        priors=priors,
        confusion=confusion,
        converged=converged,
        iterations=iterations,
    )


class _Model:
    """Knows only the units, categories and answers (a coder with a label) that occur.

    Units that got the same answers share one pattern. The belief is category x pattern, since
    NumPy sums across a few long rows much faster than along many short ones.
    """

    def __init__(self, ratings: Ratings) -> None:
        from scipy.sparse import csr_array

        size, is_coded = len(ratings.categories), ratings.n_labels > 0
        keys = ratings.coder * size + ratings.label
        occurs = np.bincount(keys) > 0
        self.coder, self.label = np.divmod(np.flatnonzero(occurs), size)
        self.coded, self.used = np.flatnonzero(is_coded), np.unique(self.label)
        unit, answer = (is_coded.cumsum() - 1)[ratings.unit], (occurs.cumsum() - 1)[keys]
        patterns = Patterns.count(unit, answer, len(self.coded), len(self.coder))
        self.of_unit, self.frequency = patterns.of_unit, patterns.frequency
        got = csr_array(patterns.counts)
        given = csr_array(got * self.frequency[:, None])
        answers = np.arange(len(self.coder))
        self.of_coder = indicator_matrix(
            self.coder, answers, (len(ratings.coders), len(answers)), dense=False
        )
        self.never_given = len(self.used) - self.of_coder.sum(axis=1)
        votes = got @ (self.label[:, None] == self.used)
        self.belief = _on_grid(np.divide(votes.T, patterns.n_labels, order="C"))
        self.counts: Floats = given.T @ self.belief.T  # answer x true category: expected units
        # Each run of patterns adds a whole table of counts, so it should be no smaller than that.
        step = max(_CELLS_AT_ONCE // len(self.used), len(answers))
        runs = [slice(start, start + step) for start in range(0, len(self.frequency), step)]
        self.runs = [(got[run], given[run].T, self.belief[:, run]) for run in runs]

    def priors(self) -> Floats:
        return self.belief @ self.frequency / len(self.coded)

    def improve(self) -> float:
        """Both steps, once. Gives the most that any belief moved."""
        rates = np.maximum(self.counts, _FLOOR)
        rates /= (self.of_coder @ rates + _FLOOR * self.never_given[:, None])[self.coder]
        log_rates = _on_grid(np.log2(rates, out=rates))
        log_priors = np.log2(np.maximum(self.priors(), _FLOOR / len(self.coded)))[:, None]
        moved, self.counts[:] = 0.0, 0
        for got, given, belief in self.runs:
            improved = _normalised(np.add((got @ log_rates).T, log_priors, order="C"))
            belief -= improved
            moved = max(moved, float(belief.max()), -float(belief.min()))
            belief[:] = improved
            self.counts += given @ improved.T
        return moved

    def write_confusion(self, confusion: Floats) -> None:
        totals = self.of_coder @ self.counts
        totals[totals < _NO_EVIDENCE] = 0
        confusion[:, self.used] = ratio(0, totals)[:, :, None]
        at = (self.coder[:, None], self.used, self.label[:, None])
        confusion[at] = ratio(self.counts, totals[self.coder])


def _normalised(logs: Floats) -> Floats:
    """Columns of probabilities, in place of their binary logarithms up to a constant."""
    logs -= logs.max(axis=0)
    shares = _on_grid(np.exp2(logs, out=logs))
    shares *= 1 / shares.sum(axis=0)
    return _on_grid(shares)


def _on_grid(values: Floats) -> Floats:
    """Rounded in place to about 12 decimals, so that sums of up to 4,096 are exact in any order.

    Otherwise rounding errors can grow with each step, until they break a perfect tie.
    """
    values += 2**12
    values -= 2**12
    return values
