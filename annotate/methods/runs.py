"""Stores runs, of whatever kind of method."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction

from annotate.base.errors import Refusal
from annotate.base.staging import Progress, insert_in_chunks, part_of, staging
from annotate.base.wording import MAX_NAME_LENGTH
from annotate.codebook.models import Question
from annotate.methods import exposure
from annotate.methods.models import Method, Prediction, Run
from annotate.projects import audit
from annotate.projects.models import Project, User

GOLD = "gold"  # as a reference, so no method can have this name


class PredictionRow(NamedTuple):
    unit_id: int
    category_id: int | None
    status: str
    score: float | None = None
    scores: str | None = None  # as JSON
    raw: str = ""


@dataclass(frozen=True)
class NewRun:
    question: Question
    name: str
    kind: str
    settings: dict[str, Any]
    rows: Sequence[PredictionRow]
    is_revision: bool  # False if it only applies the method of the last run to more units
    on: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    seen_splits: Collection[str] = ()
    shown_texts: Collection[str] = ()  # with their answers, outside those splits


def checked_method_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or name == GOLD:
        raise Refusal(f"Name the method in up to {MAX_NAME_LENGTH} characters, but not “{GOLD}”.")
    return name


def store_runs(
    project: Project, new: Sequence[NewRun], by: User | None, progress: Progress
) -> None:
    """All of them appear at once, or none does."""
    total, done, runs = sum(len(run.rows) for run in new), 0, []
    with staging(project.pk):
        for run in new:
            method, _ = Method.objects.get_or_create(
                question=run.question, name=checked_method_name(run.name)
            )
            last = method.runs.order_by("pk").last()
            splits = exposure.inherited_splits(method, last, is_revision=run.is_revision)
            splits.update(run.seen_splits)
            unit_ids = (row.unit_id for row in run.rows)
            stored = Run.objects.create(
                project=project,
                method=method,
                kind=run.kind,
                settings=run.settings,
                on=run.on,
                details=run.details,
                seen_splits=sorted(splits),
                seen_units=exposure.seen_elsewhere(run.question, splits, run.shown_texts, unit_ids),
                n_predictions=len(run.rows),
                n_answered=sum(row.category_id is not None for row in run.rows),
            )
            insert_in_chunks(
                Prediction,
                f"run_id question_id {' '.join(PredictionRow._fields)}",
                ((stored.pk, method.question_id, *row) for row in run.rows),
                progress=part_of(progress, done, total),
            )
            done += len(run.rows)
            runs.append(stored)
        with transaction.atomic():
            for stored in runs:
                stored.publish()
                audit.record(project, by, "method.run", name=stored.method.name, kind=stored.kind)
