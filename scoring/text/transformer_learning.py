"""Learning with a transformer: its embeddings as features, or fine-tuning it."""

import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from scipy.special import softmax
from sklearn.preprocessing import normalize

from scoring.arrays import Floats, Integers
from scoring.text.classifier import Lesson, Report, between, brier_loss, in_columns, no_report, step
from scoring.text.transformer import Inputs, Transformer

_UNITS_A_STEP = 16
_HEAD_RATE = 2e-3  # the head starts from nothing, so it must move faster than the encoder
_WARM_UP = 0.1


class Embeddings:
    """Of length 1, pooled as the model's makers say and otherwise by the mean."""

    def __init__(self, transformer: Transformer) -> None:
        self.transformer = transformer
        pooling = transformer.files.read("1_Pooling/config.json")
        self._by_first_token = (
            pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        )

    def __call__(self, texts: Sequence[str], report: Report = no_report) -> Floats:
        network = self.transformer.network
        vectors = self.transformer.read(texts, lambda inputs: self.pooled(network, inputs), report)
        return np.asarray(normalize(vectors))

    def pooled(self, network: Any, inputs: Inputs) -> Any:
        states = network(**inputs).last_hidden_state
        if self._by_first_token:
            return states[:, 0]
        mask = inputs["attention_mask"].unsqueeze(-1)
        return (states * mask).sum(dim=1) / mask.sum(dim=1).clamp(min=1)


@dataclass(frozen=True, eq=False)
class FineTuner:
    transformer: Transformer
    texts: Sequence[str]
    labels: Integers
    n_categories: int
    epochs: int
    learning_rate: float
    seed: int = 0

    def learn(self, lesson: Lesson, report: Report = no_report) -> "FineTuned":
        torch.manual_seed(self.seed)
        model = FineTuned(self, np.unique(self.labels[lesson.training]))
        model.train(lesson, report)
        return model


class FineTuned:
    """A copy of the encoder under a linear head, so that no fold inherits another's learning."""

    def __init__(self, tuner: FineTuner, classes: Integers) -> None:
        self.tuner, self.classes, self.transformer = tuner, classes, tuner.transformer
        self.tuned: dict[str, float | str] = {"epochs": tuner.epochs}
        self._embeddings = Embeddings(self.transformer)
        self._encoder = deepcopy(self.transformer.network)
        # Most of a multilingual model is this table, of which a few texts touch next to nothing.
        self._encoder.get_input_embeddings().requires_grad_(False)
        self._head = torch.nn.Linear(self._encoder.config.hidden_size, len(classes))
        self._head.to(self.transformer.device)
        self._parameters = [
            [parameter for parameter in part.parameters() if parameter.requires_grad]
            for part in (self._encoder, self._head)
        ]

    def scores(self, texts: Sequence[str], report: Report = no_report) -> Floats:
        self._encoder.eval()
        known = softmax(self.transformer.read(texts, self._logits, report), axis=1)
        return in_columns(known, self.classes, self.tuner.n_categories)

    def train(self, lesson: Lesson, report: Report) -> None:
        """Keeps the best epoch, if the lesson checks on units outside its training; else the last.

        Trials within the training units would each need a fine-tuning of their own, and are unused.
        """
        tuner, random = self.tuner, np.random.default_rng(self.tuner.seed)
        checked = [row for _, rows in lesson.trials for row in np.setdiff1d(rows, lesson.training)]
        steps = math.ceil(len(lesson.training) / _UNITS_A_STEP)
        rates = zip(self._parameters, (tuner.learning_rate, _HEAD_RATE), strict=True)
        optimiser = torch.optim.AdamW([{"params": part, "lr": rate} for part, rate in rates])
        schedule = transformers.get_linear_schedule_with_warmup(
            optimiser, int(_WARM_UP * steps * tuner.epochs), steps * tuner.epochs
        )
        parameters = [parameter for part in self._parameters for parameter in part]
        least_loss, best = math.inf, parameters
        for epoch in range(tuner.epochs):
            part = step(report, epoch, tuner.epochs)
            for at, rows in enumerate(np.array_split(random.permutation(lesson.training), steps)):
                optimiser.zero_grad()
                self._add_gradients(rows, step(between(part, 0, 0.9), at, steps))
                torch.nn.utils.clip_grad_norm_(parameters, 1.0)
                optimiser.step()
                schedule.step()
            if checked:
                scores = self.scores([tuner.texts[row] for row in checked], between(part, 0.9, 1))
                if (loss := brier_loss(scores, tuner.labels[checked])) < least_loss:
                    least_loss, self.tuned = loss, {"epochs": epoch + 1}
                    best = [parameter.detach().clone() for parameter in parameters]
        optimiser.zero_grad()
        for parameter, kept in zip(parameters, best, strict=True):
            parameter.data = kept.data

    def _add_gradients(self, rows: Integers, report: Report) -> None:
        """Each piece of a long text has the text's label, and its share of the text's weight."""
        self._encoder.train()
        targets = np.searchsorted(self.classes, self.tuner.labels[rows]).tolist()
        pieces = self.transformer.pieces([self.tuner.texts[row] for row in rows])
        device = self.transformer.device
        for batch, inputs in self.transformer.batches(pieces):
            report(0)
            wanted = torch.tensor([targets[piece.text] for piece in batch], device=device)
            shares = torch.tensor([piece.share for piece in batch], device=device)
            losses = torch.nn.functional.cross_entropy(
                self._logits(inputs), wanted, reduction="none"
            )
            (losses @ shares / len(rows)).backward()

    def _logits(self, inputs: Inputs) -> Any:
        return self._head(self._embeddings.pooled(self._encoder, inputs))
