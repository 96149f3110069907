"""Draws samples."""

from dataclasses import replace

from django.db import transaction

import scoring
from annotate.base import sql
from annotate.base.errors import Conflict, Refusal
from annotate.base.staging import insert_in_chunks, staging
from annotate.base.wording import checked_name, counted, quoted
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import FrameUnit, Sample
from annotate.projects import audit
from annotate.projects.models import Project, User

MAX_SEED = 2**32 - 1


def next_seed(project: Project) -> int:
    """Fixed, yet different for each sample: one seed would draw the same units again."""
    return project.samples.count() + 1


def draw_sample(
    *,
    project: Project,
    name: str,
    size: int | None,
    frame: UnitFilter,
    seed: int | None = None,
    by: User | None,
) -> Sample:
    """A simple random sample of the frame's included units; without a size, all of them."""
    name = checked_name(name, of="sample")
    with staging(project.pk):
        if project.samples.filter(name=name).exists():
            raise Conflict(f"There is already a sample called {quoted(name)}.")
        seed = next_seed(project) if seed is None else seed
        if not 0 <= seed <= MAX_SEED:
            raise Refusal(f"The seed must be a whole number from 0 to {MAX_SEED}.")
        [ids] = sql.integer_columns(replace(frame, status="included").units(project), "id")
        if not len(ids):
            raise Refusal(
                "No unit fits the filter." if frame.conditions else "The corpus is empty."
            )
        size = len(ids) if size is None else size
        if not 1 <= size <= len(ids):
            raise Refusal(f"Choose a sample of 1 to {counted(len(ids), 'unit')}.")
        sample = Sample.objects.create(
            project=project,
            name=name,
            seed=seed,
            frame_description=str(frame),
            frame_size=len(ids),
            size=size,
        )
        ids.sort()
        ranks = scoring.seeded_order(len(ids), seed=seed).argsort()
        probability = size / len(ids)
        insert_in_chunks(
            FrameUnit,
            "sample_id unit_id rank drawn probability",
            (
                (sample.pk, unit, rank, rank < size, probability)
                for unit, rank in zip(ids.tolist(), ranks.tolist(), strict=True)
            ),
        )
        with transaction.atomic():
            sample.publish()
            audit.record(project, by, "sample.drawn", name=name, size=size, seed=seed)
    return sample
