"""Learning from a fixed row of features a text: its word counts, or its embedding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfTransformer

from scoring.arrays import Floats, Integers, one_hot
from scoring.text.classifier import Lesson, Report, between, brier_loss, in_columns, no_report, step
from scoring.text.classifier_algorithms import Algorithm

_MIN_UNITS_OF_A_TELLING_TERM = 2


@dataclass(frozen=True, eq=False)
class FeatureLearner:
    """The vocabulary, the idf and the tuned parameter all come from a lesson's own units."""

    featurise: Callable[[Sequence[str], Report], Any]  # a text's row depends on that text alone
    features: Any  # of the labelled units
    labels: Integers
    n_categories: int
    algorithm: Algorithm
    tf_idf: bool = False
    seed: int = 0

    def learn(self, lesson: Lesson, report: Report = no_report) -> "FeatureModel":
        value = self.tune(lesson, between(report, 0, 0.8))
        return FeatureModel(self, lesson.training, value, between(report, 0.8, 1))

    def tune(self, lesson: Lesson, report: Report = no_report) -> float | str:
        """The candidate with the least Brier loss over the trials."""
        candidates = self.algorithm.candidates
        if len(candidates) == 1:
            return candidates[0]
        trials = lesson.trials[:1] if self.algorithm.is_costly else lesson.trials
        losses = np.zeros(len(candidates))
        for number, (fitted, checked) in enumerate(trials):
            for at, value in enumerate(candidates):
                part = step(step(report, number, len(trials)), at, len(candidates))
                scores = FeatureModel(self, fitted, value, part).scores_of(self.features[checked])
                losses[at] += brier_loss(scores, self.labels[checked])
        return candidates[int(losses.argmin())]


class FeatureModel:
    def __init__(
        self, learner: FeatureLearner, training: Integers, value: float | str, report: Report
    ) -> None:
        report(0)
        self.learner, self.training = learner, training
        self.tuned = {learner.algorithm.parameter: value}
        self.n_without_known_term = 0  # of the texts that it has scored
        rows, labels = learner.features[training], learner.labels[training]
        self.columns = np.unique(rows.indices) if issparse(rows) else np.arange(rows.shape[1])
        self._idf = None
        if not len(self.columns) or len(set(labels)) == 1:
            self.estimator = DummyClassifier(strategy="prior").fit(rows, labels)
            return
        if learner.tf_idf:
            self._idf = TfidfTransformer().fit(rows[:, self.columns])
        self.estimator = learner.algorithm.fit(self._own(rows), labels, value, learner.seed, report)

    def scores(self, texts: Sequence[str], report: Report = no_report) -> Floats:
        features = self.learner.featurise(texts, report)
        self.n_without_known_term += int((abs(features[:, self.columns]).sum(axis=1) == 0).sum())
        return self.scores_of(features)

    def scores_of(self, features: Any) -> Floats:
        known = self.estimator.predict_proba(self._own(features))
        return in_columns(known, self.estimator.classes_, self.learner.n_categories)

    def telling_terms(self, terms: Sequence[str], limit: int) -> list[list[str]]:
        """For each category, those that weigh most among the terms that are commonest in it."""
        telling: list[list[str]] = [[] for _ in range(self.learner.n_categories)]
        if isinstance(self.estimator, DummyClassifier):
            return telling
        classes = self.estimator.classes_
        has_term = self.learner.features[self.training][:, self.columns] > 0
        is_in = one_hot(self.learner.labels[self.training], self.learner.n_categories)[:, classes]
        units = is_in.T @ has_term
        shares = units / is_in.sum(axis=0)[:, None]
        is_typical = (shares == shares.max(axis=0)) & (shares > shares.min(axis=0))
        is_typical &= units >= _MIN_UNITS_OF_A_TELLING_TERM
        weights = self.learner.algorithm.weights(self.estimator) * is_typical
        for category, own in zip(classes, weights, strict=True):
            heaviest = np.argsort(-own, kind="stable")[:limit]
            telling[category] = [terms[self.columns[at]] for at in heaviest if own[at] > 0]
        return telling

    def _own(self, features: Any) -> Any:
        rows = features[:, self.columns]
        return rows if self._idf is None else self._idf.transform(rows)
