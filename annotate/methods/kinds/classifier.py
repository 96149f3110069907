"""Classifiers that learn from gold: on word counts, on embeddings, or by fine-tuning."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotate.files.typesetting import FigureTable
from annotate.methods.kind import Kind, Settings
from annotate.methods.learning.choices import ClassifierSettings
from annotate.methods.learning.rows import prediction_rows
from annotate.methods.learning.tables import training_tables
from annotate.methods.models import Run
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text


class ClassifierKind(Kind):
    title = "Classifier"
    purpose = "Learns from your gold, with Naive Bayes or another algorithm."
    place = 40
    example = "intercoder run debates classifier --name nb"
    Form = ClassifierSettings
    is_slow = True
    units_at_once = 2**31 - 1  # all, so that each fold's model is trained once and need not be kept

    def __init__(self, task: Task, settings: Settings) -> None:
        from annotate.methods.learning.training import Training

        super().__init__(task, settings)
        self.training = Training(task, settings)

    def predict(self, units: Sequence[Text]) -> Iterator[PredictionRow]:
        return prediction_rows(self.task, units, self.training.scores(units))

    def details(self) -> dict[str, Any]:
        return self.training.details

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        return list(training_tables(run.details))
