"""A rule's result as the rows of a run."""

import math
from collections.abc import Iterable, Iterator, Sequence

import scoring
from annotate.methods.models import Prediction
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text
from scoring.arrays import Floats, Integers

UNDECIDED = {
    scoring.NO_MATCH: Prediction.Status.NO_MATCH.value,
    scoring.TIED: Prediction.Status.TIE.value,
}


def prediction_rows(
    task: Task,
    units: Sequence[Text],
    codes: Sequence[str],
    positions: Integers,
    figures: Floats,
    scores_as_json: Iterable[str | None],
) -> Iterator[PredictionRow]:
    """`positions` are among `codes`."""
    answers: dict[int, tuple[int | None, str]] = {at: (None, s) for at, s in UNDECIDED.items()}
    for at, code in enumerate(codes):
        answers[at] = task.category_id(code), Prediction.Status.OK.value
    columns = zip(units, positions.tolist(), figures.tolist(), scores_as_json, strict=True)
    for unit, at, figure, scores in columns:
        category, status = answers[at]
        score = None if math.isnan(figure) else figure
        yield PredictionRow(unit.unit_id, category, status, score, scores)
