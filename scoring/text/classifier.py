"""What all classifiers share. Labels are positions among the categories, and scores have a
column for every category, also for one that the training units lack.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from scoring.arrays import Floats, Integers

TIE = -1
_SAME_SCORE = 1e-9  # sums of the same terms in another order differ by less

# Called often, with the share of the work that is done. It may raise, to stop the work.
Report = Callable[[float], None]


def no_report(share: float) -> None:
    pass


def between(report: Report, start: float, end: float) -> Report:
    return lambda share: report(start + share * (end - start))


def step(report: Report, at: int, of: int) -> Report:
    return between(report, at / of, (at + 1) / of)


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that one model may learn from, as positions among the labelled units."""

    training: Integers
    trials: Sequence[tuple[Integers, Integers]] = ()  # for tuning: fit on these, check on those


class Model(Protocol):
    @property
    def tuned(self) -> dict[str, float | str]:
        """What its trials chose."""

    def scores(self, texts: Sequence[str], report: Report = no_report) -> Floats: ...


class Learner(Protocol):
    def learn(self, lesson: Lesson, report: Report = no_report) -> Model: ...


def winners(scores: Floats) -> Integers:
    """The column of each row's highest score, or TIE where two share it."""
    is_highest = scores >= scores.max(axis=1, keepdims=True) - _SAME_SCORE
    return np.where(is_highest.sum(axis=1) == 1, scores.argmax(axis=1), TIE)


def in_columns(scores: Floats, columns: Integers, n_categories: int) -> Floats:
    """From the categories that a model knows to all of them."""
    every = np.zeros((len(scores), n_categories))
    every[:, columns] = scores
    return every


def brier_loss(scores: Floats, labels: Integers) -> float:
    """The sum of squared errors. Unlike the log loss it is finite for a category never seen."""
    return float(((scores - np.eye(scores.shape[1])[labels]) ** 2).sum())
