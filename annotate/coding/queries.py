from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import listed, quoted
from annotate.coding.models import Assignment, Round
from annotate.coding.queue import LEASE
from annotate.projects.models import Project

NO_ROUNDS = "The project has no rounds yet. Open one, or import labels."


def rounds(project: Project) -> QuerySet[Round]:
    """Newest first, each with `n_done`."""
    return project.rounds.annotate(n_done=Coalesce(Sum("seats__n_done"), 0)).order_by("-pk")


def get_round(project: Project, name: str) -> Round:
    round = rounds(project).filter(name=name).first()
    if round is None:
        raise NotFound(f"There is no round called {quoted(name)}.")
    return round


def get_rounds(project: Project, names: Sequence[str], *, or_newest: bool = False) -> list[Round]:
    """The named rounds, oldest first. Rounds are never pooled unasked."""
    if names:
        return sorted({get_round(project, name) for name in names}, key=lambda round: round.pk)
    every = list(rounds(project))
    if not every:
        raise NotFound(NO_ROUNDS)
    if len(every) > 1 and not or_newest:
        known = listed(round.name for round in every)
        raise Refusal(f"The project has several rounds, so choose one or more of them: {known}.")
    return every[:1]


def named_or_all_rounds(project: Project, names: Sequence[str]) -> list[Round]:
    return get_rounds(project, names) if names else list(project.rounds.order_by("pk"))


@dataclass(frozen=True)
class CoderProgress:
    name: str
    done: int
    held: int
    surplus: int  # late answers on units that someone else had retaken
    last_active: datetime | None
    unblinded: bool


def progress_by_coder(round: Round) -> list[CoderProgress]:
    """Everyone who has worked in the round and, while it is open, the coders yet to start."""

    def count(state: str, **conditions: Any) -> dict[int, int]:
        assignments = round.assignments.filter(state=state, **conditions).values_list("coder")
        return dict(assignments.annotate(n=Count("pk", distinct=True)))

    held = count(Assignment.State.HELD) if round.is_open else {}
    surplus = count(Assignment.State.LAPSED, submissions__isnull=False)
    active = round.seats.filter(Q(n_done__gt=0) | Q(lease_expires_at__isnull=False))
    progress = {
        seat.coder.name: CoderProgress(
            name=seat.coder.name,
            done=seat.n_done,
            held=held.get(seat.coder_id, 0),
            surplus=surplus.get(seat.coder_id, 0),
            last_active=seat.lease_expires_at - LEASE if seat.lease_expires_at else None,
            unblinded=seat.unblinded_at is not None,
        )
        for seat in active.select_related("coder")
    }
    if round.is_open:
        for name in coder_names(round.project):
            progress.setdefault(name, CoderProgress(name, 0, 0, 0, None, False))
    return [progress[name] for name in sorted(progress, key=str.casefold)]


def coder_names(project: Project) -> list[str]:
    coders = project.members.filter(is_coder=True, archived_at=None)
    return list(coders.values_list("name", flat=True))


def round_json(round: Round) -> dict[str, Any]:
    return {
        "name": round.name,
        "open": round.is_open,
        "coders_per_unit": round.coders_per_unit,
        "codebook_version": round.version.number,
        "sample": round.sample.name if round.sample else None,
        "n_units": round.n_units,
        "n_assignments": round.n_assignments,
        "coders": [
            {"name": coder.name, "done": coder.done, "held": coder.held, "surplus": coder.surplus}
            for coder in progress_by_coder(round)
        ],
    }
