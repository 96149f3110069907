"""How far each coder is in a round."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q

from annotate.base.wording import counted
from annotate.coding import marking, queries
from annotate.coding.marking import Mark
from annotate.coding.models import Assignment, Round, Seat
from annotate.coding.standing import LEASE

State = Assignment.State


@dataclass(frozen=True)
class CoderProgress:
    seat: Seat
    held: int
    surplus: int  # late answers on units that someone else had retaken
    skipped: int
    mark: Mark | None  # in this training, or on this round's checks
    training: Mark | None  # in the training that this round asks for

    @property
    def name(self) -> str:
        return self.seat.coder.name

    @property
    def done(self) -> int:
        return self.seat.n_extra if self.seat.round.is_training else self.seat.n_done

    @property
    def last_active(self) -> Any:
        return self.seat.lease_expires_at and self.seat.lease_expires_at - LEASE

    @property
    def is_working(self) -> bool:
        """Whether the round still has them among its coders."""
        seat = self.seat
        is_out = (
            seat.has_left or seat.unblinded_at or seat.coder.exclusion or seat.coder.archived_at
        )
        return not is_out and (seat.share is not None or not seat.round.balanced)

    @property
    def is_kept_out(self) -> bool:
        return bool(self.training and not (self.training.has_passed or self.seat.is_admitted))

    @property
    def remarks(self) -> list[str]:
        seat, has_failed = self.seat, bool(self.training and self.training.has_failed)
        applies = {
            "excluded": seat.coder.exclusion,
            "no longer in the round": seat.has_left or seat.coder.archived_at,
            "has seen others' labels": seat.unblinded_at,
            "failed the training": self.is_kept_out and has_failed,
            "has yet to pass the training": self.is_kept_out and not has_failed,
            (self.mark and self.mark.outcome) or "": seat.round.pass_mark,
        }
        return [remark for remark, holds in applies.items() if remark and holds]

    def as_json(self) -> dict[str, Any]:
        details = {
            "skipped": self.skipped or None,
            "share": self.seat.share,
            "cap": self.seat.cap,
            "has_left": self.seat.has_left or None,
            "known_answered": self.mark and self.mark.n_answered,
            "known_right": self.mark and self.mark.n_right,
            "training": (mark := self.training or self.mark) and mark.outcome,
        }
        counts = {"name": self.name, "done": self.done, "held": self.held, "surplus": self.surplus}
        return counts | {name: value for name, value in details.items() if value is not None}


def by_coder(round: Round) -> list[CoderProgress]:
    def count(state: str, **conditions: Any) -> dict[int, int]:
        assignments = round.assignments.filter(state=state, **conditions).values_list("coder")
        return dict(assignments.annotate(n=Count("pk", distinct=True)))

    held = count(State.HELD) if round.is_open else {}
    surplus, skipped = count(State.LAPSED, submissions__isnull=False), count(State.SKIPPED)
    marks, gate = marking.marks(round), round.training
    trained = marking.marks(gate) if gate else {}
    involved = round.seats.filter(
        Q(n_done__gt=0)
        | Q(lease_expires_at__isnull=False)
        | Q(share__isnull=False)
        | Q(coder__in=queries.coders(round.project) if round.is_open and not round.balanced else [])
    )
    seats = {seat.coder_id: seat for seat in involved.select_related("coder")}
    if round.is_open and not round.balanced:
        for coder in queries.coders(round.project):
            seats.setdefault(coder.pk, Seat(round=round, coder=coder))
    return [
        CoderProgress(
            seat,
            held=held.get(pk, 0),
            surplus=surplus.get(pk, 0),
            skipped=skipped.get(pk, 0),
            mark=marks.get(pk, Mark(round)) if round.known_set else None,
            training=trained.get(pk, Mark(gate)) if gate else None,
        )
        for pk, seat in sorted(seats.items(), key=lambda item: item[1].coder.name.casefold())
    ]


def holdups(round: Round, coders: list[CoderProgress]) -> list[str]:
    """What would keep an open round from being finished."""
    working = [coder for coder in coders if coder.is_working]
    found = [
        f"{coder.name} failed the training, so their share waits. Hand it back, or admit them."
        for coder in working
        if round.balanced and coder.is_kept_out and coder.training and coder.training.has_failed
    ]
    needed = round.coders_per_unit + round.tie_break
    is_done = vars(round)["n_done"] >= round.n_assignments
    if len(working) < needed and not (is_done or round.completion_code):
        found.append(
            f"This round needs {counted(needed, 'coder')} to be finished, and has {len(working)}."
        )
    caps = [coder.seat.cap - coder.done for coder in working if coder.seat.cap is not None]
    remaining = round.n_assignments - vars(round)["n_done"]
    if len(caps) == len(working) > 0 and sum(caps) < remaining and not round.completion_code:
        found.append("With these caps the coders cannot finish the round.")
    if n := _skipped_by_all(round, {coder.seat.coder_id for coder in working}):
        found.append(
            f"{counted(n, 'skipped unit')} can go to nobody else. Add a coder, exclude such units "
            "from the corpus, or close the round without them."
        )
    if round.training and not round.training.is_open and any(c.is_kept_out for c in working):
        found.append("Its training is closed, so those who have not passed must be admitted.")
    return found


def _skipped_by_all(round: Round, working: set[int]) -> int:
    """How many skipped units still need a label that every coder has given or declined."""
    skipped = round.assignments.filter(state=State.SKIPPED).values("unit")
    on_them = Assignment.objects.filter(unit__in=skipped, round=round).exclude(state=State.LAPSED)
    coders, waiting = defaultdict(set), set[int]()
    for unit, coder, state in on_them.values_list("unit", "coder", "state"):
        coders[unit].add(coder)
        if state == State.FREE and coder is None:
            waiting.add(unit)
    return sum(working <= coders[unit] for unit in waiting)


def round_json(round: Round) -> dict[str, Any]:
    about = {
        "name": round.name,
        "open": round.is_open,
        "paused": round.paused,
        "is_training": round.is_training,
        "codebook_version": round.version.number,
        "n_units": round.n_units,
        "coders": [coder.as_json() for coder in by_coder(round)],
    }
    if round.is_training:
        return about | {"units": round.known_set, "pass_mark": round.pass_mark}
    plain = "coders_per_unit n_assignments balanced reliability_units tie_break by_document"
    return {
        **about,
        **{name: getattr(round, name) for name in plain.split()},
        "sample": round.sample.name if round.sample else None,
        "training": round.training.name if round.training else None,
        "checks": round.known_set or None,
        "check_every": round.check_every or None,
        "retest_every": round.retest_every or None,
        "in_discussion": round.in_discussion,
    }
