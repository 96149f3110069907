"""From a model's scores to predictions."""

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import numpy as np

from annotate.base.errors import Refusal
from annotate.methods.models import Prediction
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text
from scoring.arrays import Floats
from scoring.text.classifier import TIE, winners

Status = Prediction.Status


def prediction_rows(task: Task, units: Sequence[Text], scores: Floats) -> Iterator[PredictionRow]:
    """The columns of `scores` are the question's categories, in the codebook's order."""
    if not np.isfinite(scores).all():
        raise Refusal(
            "The model gave scores that are not numbers. If it was fine-tuned, lower the "
            "learning rate; otherwise its weights are damaged."
        )
    codes = list(task.spec.by_code)
    ids = [task.category_id(code) for code in codes]
    for unit, winner, row in zip(units, winners(scores).tolist(), scores.tolist(), strict=True):
        category, status = (None, Status.TIE) if winner == TIE else (ids[winner], Status.OK)
        by_code = json.dumps(dict(zip(codes, row, strict=True)))
        yield PredictionRow(unit.unit_id, category, status.value, max(row), by_code)


def versions(*libraries: str) -> str:
    return ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", *libraries))
