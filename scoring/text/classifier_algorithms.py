"""Naive Bayes, logistic regression and random forest, as scikit-learn has them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from scoring.arrays import Floats, Integers
from scoring.text.classifier import Report

_TREES, _TREES_AT_ONCE = 200, 50


class Algorithm(ABC):
    parameter: ClassVar[str]
    candidates: ClassVar[Sequence[float | str]]  # the first is used where trials cannot decide
    is_costly: ClassVar[bool] = False  # then it is not refitted merely to average out chance

    @abstractmethod
    def fit(self, rows: Any, labels: Integers, value: Any, seed: int, report: Report) -> Any:
        """A fitted estimator, with `value` for the parameter."""

    @abstractmethod
    def weights(self, estimator: Any) -> Floats:
        """How much each feature speaks for each of the estimator's classes."""


class NaiveBayes(Algorithm):
    """Multinomial, with Laplace smoothing: P(w | c) = (n_wc + 1) / (n_c + V).

    V is the number of distinct words in training. Other words are ignored.
    """

    parameter, candidates = "alpha", (1.0,)

    def fit(self, rows: Any, labels: Integers, value: Any, seed: int, report: Report) -> Any:
        return MultinomialNB(alpha=value).fit(rows, labels)

    def weights(self, estimator: Any) -> Floats:
        return np.asarray(estimator.feature_log_prob_ - estimator.feature_log_prob_.mean(axis=0))


class Logistic(Algorithm):
    parameter, candidates = "C", (10.0, 1.0, 100.0, 0.1)

    def fit(self, rows: Any, labels: Integers, value: Any, seed: int, report: Report) -> Any:
        return LogisticRegression(C=value, max_iter=2000).fit(rows, labels)

    def weights(self, estimator: Any) -> Floats:
        found = estimator.coef_  # with two classes, only the second has a row
        return np.asarray(found if len(found) > 1 else np.vstack([-found, found]))


class Forest(Algorithm):
    parameter, candidates = "max_features", ("sqrt", "log2")
    is_costly = True

    def fit(self, rows: Any, labels: Integers, value: Any, seed: int, report: Report) -> Any:
        forest = RandomForestClassifier(max_features=value, random_state=seed, warm_start=True)
        for grown in range(_TREES_AT_ONCE, _TREES + 1, _TREES_AT_ONCE):
            forest.set_params(n_estimators=grown).fit(rows, labels)
            report(grown / _TREES)
        return forest

    def weights(self, estimator: Any) -> Floats:
        return np.tile(estimator.feature_importances_, (estimator.n_classes_, 1))
