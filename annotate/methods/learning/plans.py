"""Which gold each of a run's models learns from, and which model scores a unit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from annotate.base import sql
from annotate.base.errors import Refusal
from annotate.base.wording import counted, plain, quoted
from annotate.corpus import queries as corpus
from annotate.corpus.models import Document, Split
from annotate.methods.task import Example, Task, Text
from scoring.arrays import Integers
from scoring.text.classifier import Lesson
from scoring.text.classifier_folds import Folds, Unit

MIN_GOLD = 10


class Plan(ABC):
    lessons: Sequence[Lesson]  # one a model
    summary: str

    def __init__(self, task: Task, examples: Sequence[Example]) -> None:
        self.task, self.examples = task, examples
        position = {code: at for at, code in enumerate(task.spec.by_code)}
        self.labels = np.array([position[example.code] for example in examples], dtype=np.int64)
        self.labelled = [_compared(example) for example in examples]

    @abstractmethod
    def model_of(self, unit: Text) -> int: ...

    @cached_property
    def outside_test(self) -> Integers:
        """The only examples from which anything may be shown to the lead."""
        test = {
            pk
            for ids in sql.chunks({example.document_id for example in self.examples})
            for pk in Document.objects.filter(pk__in=ids, split=Split.TEST).values_list(
                "pk", flat=True
            )
        }
        return np.flatnonzero([example.document_id not in test for example in self.examples])

    def _require_enough(self, labels: Integers, where: str, advice: str) -> None:
        if len(labels) < MIN_GOLD:
            raise Refusal(
                f"{where} has {counted(len(labels), 'unit')} with a category. A classifier needs "
                f"at least {MIN_GOLD} to run, and hundreds to do well. {advice}"
            )
        if len(set(labels)) == 1:
            name = self.task.spec.categories[labels[0]].name
            raise Refusal(
                f"{where} has only the category {quoted(name)}. A classifier needs units of at "
                f"least two to learn from. {advice}"
            )


class OnSplits(Plan):
    summary = "One model learnt from the train split. Any tuning was on the dev split."

    def __init__(self, task: Task) -> None:
        train, dev = task.gold(Split.TRAIN), task.gold(Split.DEV)
        super().__init__(task, [*train, *dev])
        training, checked = np.split(np.arange(len(self.examples)), [len(train)])
        advice = "Code more units, or cross-validate."
        self._require_enough(self.labels[training], "The train split of the gold", advice)
        self.lessons = [Lesson(training, [(training, checked)] if dev else [])]

    def model_of(self, unit: Text) -> int:
        return 0


class CrossValidated(Plan):
    summary = "Each unit was scored by a model that had seen neither its document nor its text."

    def __init__(self, task: Task, n_folds: int, seed: int) -> None:
        super().__init__(task, task.gold_to_cross_validate())
        self._require_enough(self.labels, "The gold", "Code more units.")
        self._folds = Folds(self.labelled, n_folds, seed=seed, neighbours=self._neighbours())
        if self._folds.n == 1:
            raise Refusal(
                "All of the gold is from one document, or from copies of it. A classifier is "
                "judged on other documents than it learnt from, so code units of several."
            )
        self.lessons = [self._folds.lesson(fold) for fold in range(self._folds.n)]
        if any(len(set(self.labels[lesson.training])) < 2 for lesson in self.lessons):
            raise Refusal(
                "The gold is too uniform to cross-validate: with one fold's documents and texts "
                "set aside, fewer than two categories are left to learn from. Code more units of "
                "the rare categories, from different documents."
            )

    def model_of(self, unit: Text) -> int:
        return self._folds.fold_of(_compared(unit))

    def _neighbours(self) -> Iterator[Unit]:
        """Whatever the run is on, so that a unit gets the same score in any run."""
        units = corpus.units(self.task.project).order_by()
        for ids in sql.chunks({example.document_id for example in self.examples}):
            self.task.progress(0, 1)
            for document, text in units.filter(document__in=ids).values_list("document", "text"):
                yield Unit(document, plain(text))


def _compared(unit: Text | Example) -> Unit:
    return Unit(unit.document_id, plain(unit.text))
