"""Trains a run's models one after another. Each scores its units and is let go, to save memory."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from annotate.methods.kind import Settings
from annotate.methods.learning import sources, tables
from annotate.methods.learning.choices import SPLITS, TF_IDF, Algorithm
from annotate.methods.learning.plans import CrossValidated, OnSplits
from annotate.methods.learning.rows import versions
from annotate.methods.task import Task, Text
from scoring.arrays import Floats
from scoring.text.classifier import Learner, Report, between, step
from scoring.text.classifier_algorithms import Forest, Logistic, NaiveBayes
from scoring.text.classifier_counts import WordCounts
from scoring.text.classifier_curve import learning_curve
from scoring.text.classifier_features import FeatureLearner, FeatureModel
from scoring.text.classifier_folds import lesson_within

_ESTIMATORS = {Algorithm.NAIVE_BAYES: NaiveBayes(), Algorithm.FOREST: Forest()}
_TELLING_WORDS = 15
_STEPS = 1000


class Training:
    def __init__(self, task: Task, settings: Settings) -> None:
        self.task, self.settings = task, settings
        self.plan = (
            OnSplits(task)
            if settings["validation"] == SPLITS
            else CrossValidated(task, settings["folds"], settings["seed"])
        )
        self.texts = [example.text for example in self.plan.examples]
        self.names = [category.name for category in task.spec.categories]
        self.transformer = (
            sources.load(settings["model"], classifies=False) if "model" in settings else None
        )
        self.learner = self._learner(between(self._report, 0, 0.1))
        self.details = self._gold_details() | self._insights(between(self._report, 0.1, 0.3))

    def scores(self, units: Sequence[Text]) -> Floats:
        model_of = np.array([self.plan.model_of(unit) for unit in units])
        scores, models, unknown = np.zeros((len(units), len(self.names))), [], 0
        for at, lesson in enumerate(self.plan.lessons):
            if not (own := np.flatnonzero(model_of == at).tolist()):
                continue
            report = step(between(self._report, 0.3, 1), at, len(self.plan.lessons))
            read = len(lesson.training) * self.settings.get("epochs", 1)
            learnt = read / (read + len(own))
            model = self.learner.learn(lesson, between(report, 0, learnt))
            scores[own] = model.scores([units[i].text for i in own], between(report, learnt, 1))
            models.append({"learnt_from": len(lesson.training), "scored": len(own), **model.tuned})
            unknown += model.n_without_known_term if isinstance(model, FeatureModel) else 0
            del model
        self.details["models"] = models
        if self.transformer:
            self.details |= sources.model_details(self.transformer, (unit.text for unit in units))
        else:
            self.details["libraries"] = versions("scikit-learn", "regex")
            self.details["units_without_a_known_word"] = unknown
        return scores

    @cached_property
    def _counts(self) -> WordCounts:
        return WordCounts(self.texts, pairs=self.settings["pairs"])

    def _learner(self, report: Report) -> Learner:
        settings = self.settings
        shared = {
            "labels": self.plan.labels,
            "n_categories": len(self.names),
            "seed": settings["seed"],
        }
        if self.transformer is None:
            return FeatureLearner(
                self._counts,
                self._counts(self.texts, report),
                algorithm=_ESTIMATORS.get(settings["algorithm"], Logistic()),
                tf_idf=settings["weighting"] == TF_IDF,
                **shared,
            )
        from scoring.text.transformer_learning import Embeddings, FineTuner

        if settings["algorithm"] == Algorithm.EMBEDDINGS:
            embed = Embeddings(self.transformer)
            return FeatureLearner(embed, embed(self.texts, report), algorithm=Logistic(), **shared)
        tuning = {name: settings[name] for name in ("epochs", "learning_rate")}
        return FineTuner(self.transformer, self.texts, **tuning, **shared)

    def _gold_details(self) -> dict[str, Any]:
        labels, size = self.plan.labels, len(self.names)
        counts = [np.bincount(labels[each.training], minlength=size) for each in self.plan.lessons]
        ranges = zip(self.names, np.min(counts, axis=0), np.max(counts, axis=0), strict=True)
        return {
            "training": self.plan.summary,
            "learnt_from": [
                {"category": name, "fewest": int(fewest), "most": int(most)}
                for name, fewest, most in ranges
            ],
        }

    def _insights(self, report: Report) -> dict[str, Any]:
        """These come from models of their own, which know nothing of the test split."""
        learner, labelled, rows = self.learner, self.plan.labelled, self.plan.outside_test
        found: dict[str, Any] = {}
        if not isinstance(learner, FeatureLearner):
            return found
        if self.transformer is None and len(rows):
            lesson = lesson_within(labelled, rows, seed=learner.seed)
            model = learner.learn(lesson, between(report, 0, 0.1))
            words = model.telling_terms(self._counts.terms, _TELLING_WORDS)
            found["telling_words"] = [
                {"category": name, "words": own}
                for name, own in zip(self.names, words, strict=True)
            ]
        if self.settings["curve"]:
            curve = learning_curve(learner, labelled, rows, between(report, 0.1, 1))
            found["learning_curve"] = curve and asdict(curve)
            found[tables.ANSWER] = tables.would_more_coding_help(curve)
        return found

    def _report(self, share: float) -> None:
        self.task.progress(int(share * _STEPS), _STEPS)
