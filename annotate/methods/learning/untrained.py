"""A kind whose model needs no training, and so sees no gold."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from annotate.methods.kind import Kind, Settings
from annotate.methods.learning import sources
from annotate.methods.learning.rows import prediction_rows
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text
from scoring.arrays import Floats
from scoring.text.classifier import Report


class UntrainedKind(Kind):
    is_slow = True
    units_at_once = 500

    def __init__(self, task: Task, settings: Settings) -> None:
        super().__init__(task, settings)
        self.transformer = sources.load(settings["model"], classifies=True)
        self._done, self._total = 0, task.units.count()
        self._long: list[str] = []

    @abstractmethod
    def scores(self, texts: Sequence[str], report: Report) -> Floats: ...

    def predict(self, units: Sequence[Text]) -> Iterator[PredictionRow]:
        def report(share: float) -> None:
            self.task.progress(self._done + int(share * len(units)), self._total)

        texts = [unit.text for unit in units]
        with sources.about_model(self.settings["model"]):
            scores = self.scores(texts, report)
        self._done += len(units)
        self._long += [text for text in texts if text in self.transformer.long_texts]
        return prediction_rows(self.task, units, scores)

    def details(self) -> dict[str, Any]:
        return sources.model_details(self.transformer, self._long)

    @classmethod
    def unavailable(cls) -> str:
        return sources.missing_extra()
