"""Would more coding help? Accuracy on held-out units, after learning from fewer and fewer."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimate import Estimate
from scoring.intervals import mean_share
from scoring.text.classifier import Report, between, no_report, step, winners
from scoring.text.classifier_features import FeatureLearner, FeatureModel
from scoring.text.classifier_folds import Folds, Unit, lesson_within

MIN_UNITS = 30
_FOLDS = 5
_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
_DRAWS, _UNITS_FOR_ONE_DRAW = 3, 1000  # which few units are drawn matters less in a large set
_SMALL_SHARE_OF_ERRORS, _SMALL_GAIN = 0.1, 0.01


class Trend(StrEnum):
    RISING = "rising"
    FLAT = "flat"
    UNCLEAR = "unclear"
    NOTHING_LEARNT = "nothing learnt"


@dataclass(frozen=True)
class Curve:
    sizes: list[int]  # of a training set, on average
    accuracies: list[Estimate]
    gain: Estimate  # from the last doubling, paired by unit
    baseline: float  # of always answering the most common category

    @property
    def trend(self) -> Trend:
        accuracy, low = self.accuracies[-1].value or 0, self.accuracies[-1].low or 0
        if (self.gain.low or 0) > 0 and accuracy > self.baseline:
            return Trend.RISING
        # A curve is flat before a classifier starts to learn, as well as when it has finished.
        if low <= self.baseline:
            return Trend.NOTHING_LEARNT
        small = max(_SMALL_SHARE_OF_ERRORS * (1 - accuracy), _SMALL_GAIN)
        return Trend.FLAT if (self.gain.high or 0) < small else Trend.UNCLEAR


def learning_curve(
    learner: FeatureLearner, labelled: Sequence[Unit], rows: Integers, report: Report = no_report
) -> Curve | None:
    """Cross-validated within `rows`, and None if they are too few. A tie counts as wrong."""
    folds = Folds([labelled[row] for row in rows], _FOLDS, seed=learner.seed)
    trainings = [rows[folds.training(fold)] for fold in range(folds.n)]
    if len(rows) < MIN_UNITS or min(map(len, trainings)) * _SHARES[0] < 1:
        return None
    right = np.zeros((len(_SHARES), len(rows)))
    for fold, training in enumerate(trainings):
        part, held_out = step(report, fold, folds.n), folds.held_out(fold)
        lesson = lesson_within(labelled, training, seed=learner.seed)
        value = learner.tune(lesson, between(part, 0, 0.5))
        right[:, held_out] = _right(learner, training, value, rows[held_out], between(part, 0.5, 1))
    mean_size = sum(map(len, trainings)) / folds.n
    return Curve(
        sizes=[round(share * mean_size) for share in _SHARES],
        accuracies=[_mean(shares, learner.seed) for shares in right],
        gain=_mean_difference(right[-1] - right[-2], learner.seed),
        baseline=float(np.bincount(learner.labels[rows]).max() / len(rows)),
    )


def _right(
    learner: FeatureLearner,
    training: Integers,
    value: float | str,
    checked: Integers,
    report: Report,
) -> Floats:
    """By size and checked unit: the share of draws in which the model was right."""
    random = np.random.default_rng(learner.seed)
    draws = 1 if learner.algorithm.is_costly or len(training) >= _UNITS_FOR_ONE_DRAW else _DRAWS
    orders = [random.permutation(training) for _ in range(draws)]
    subsets = [*product(range(len(_SHARES) - 1), orders), (len(_SHARES) - 1, training)]
    right: list[list[Floats]] = [[] for _ in _SHARES]
    for done, (size, order) in enumerate(subsets):
        drawn = order[: round(_SHARES[size] * len(order))]
        model = FeatureModel(learner, drawn, value, step(report, done, len(subsets)))
        answers = winners(model.scores_of(learner.features[checked]))
        right[size].append(answers == learner.labels[checked])
    return np.array([np.mean(by_draw, axis=0) for by_draw in right])


def _mean(shares: Floats, seed: int) -> Estimate:
    return mean_share(shares, np.ones(len(shares)), if_undefined="There are no units.", seed=seed)


def _mean_difference(differences: Floats, seed: int) -> Estimate:
    halved = _mean((differences + 1) / 2, seed)
    value, low, high = (2 * (x or 0) - 1 for x in (halved.value, halved.low, halved.high))
    return Estimate(value, low, high, n=halved.n)
