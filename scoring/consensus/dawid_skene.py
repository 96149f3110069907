"""Consensus that weighs each coder by the errors that they seem to make."""

from dataclasses import dataclass

import numpy as np

from scoring.agreement.ratings import Ratings
from scoring.arrays import Floats, indicator_matrix, ratio
from scoring.consensus.votes import Vote, majority_vote

_FLOOR = 1e-10  # of a count, so that no single label rules a category out for good
_NO_EVIDENCE = 1e-6  # units; less than this is only the floor's echo
_EQUAL = 1e-9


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
        belief = model.vote_shares()
        while not converged and iterations < max_iterations:
            earlier, belief = belief, model.improved(belief)
            earlier -= belief
            converged = bool(np.abs(earlier, out=earlier).max() < tolerance)
            iterations += 1
        probabilities[model.coded], priors[:] = 0, 0
        probabilities[np.ix_(model.coded, model.used)] = belief.T
        priors[model.used] = belief.mean(axis=1)
        model.write_confusion(belief, confusion)
        winner[model.coded] = model.used[belief.argmax(axis=0)]
        tied[model.coded] = (belief >= belief.max(axis=0) - _EQUAL).sum(axis=0) > 1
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

    A belief is category x unit, since NumPy sums across a few long rows much the faster.
    """

    def __init__(self, ratings: Ratings) -> None:
        size, is_coded = len(ratings.categories), ratings.n_labels > 0
        keys = ratings.coder * size + ratings.label
        occurs = np.bincount(keys) > 0
        self.coder, self.label = np.divmod(np.flatnonzero(occurs), size)
        self.coded, self.used = np.flatnonzero(is_coded), np.unique(self.label)
        self.got = indicator_matrix(
            (is_coded.cumsum() - 1)[ratings.unit],
            (occurs.cumsum() - 1)[keys],
            (len(self.coded), len(self.coder)),
            dense=False,
        )
        answers = np.arange(len(self.coder))
        self.of_coder = indicator_matrix(
            self.coder, answers, (len(ratings.coders), len(answers)), dense=False
        )
        self.never_given = len(self.used) - self.of_coder.sum(axis=1)

    def vote_shares(self) -> Floats:
        counts = (self.got @ (self.label[:, None] == self.used)).T.copy()
        return np.asarray(counts / counts.sum(axis=0))

    def improved(self, belief: Floats) -> Floats:
        counts = np.maximum(self._counts(belief), _FLOOR)
        totals = self.of_coder @ counts + _FLOOR * self.never_given[:, None]
        counts /= totals[self.coder]
        score: Floats = (self.got @ np.log(counts, out=counts)).T.copy()
        score += np.log(np.maximum(belief.sum(axis=1, keepdims=True), _FLOOR))
        score -= score.max(axis=0)
        np.exp(score, out=score)
        score /= score.sum(axis=0)
        # Left in, rounding errors can grow with each step until they break a perfect tie.
        return np.round(score, 12, out=score)

    def write_confusion(self, belief: Floats, confusion: Floats) -> None:
        counts = self._counts(belief)
        totals = self.of_coder @ counts
        totals[totals < _NO_EVIDENCE] = 0
        confusion[:, self.used] = ratio(0, totals)[:, :, None]
        at = (self.coder[:, None], self.used, self.label[:, None])
        confusion[at] = ratio(counts, totals[self.coder])

    def _counts(self, belief: Floats) -> Floats:
        """Answer x true category: the expected number of units."""
        return np.asarray(self.got.T @ belief.T)
