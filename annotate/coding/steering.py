"""What a lead does to a round while it runs, and to a coder in all rounds."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.staging import staging
from annotate.base.wording import counted, listed, quoted
from annotate.coding import marking, need, notes, planning, queries, rounds
from annotate.coding.models import Assignment, Label, Round, Seat
from annotate.projects import access, audit
from annotate.projects.models import Member, Project, User
from annotate.projects.queries import get_coder

State = Assignment.State


@dataclass(frozen=True)
class Order:
    round: Round
    coder_name: str
    number: int | None

    @property
    def coder(self) -> Member:
        return get_coder(self.round.project, self.coder_name)

    def set_round(self, **fields: bool) -> None:
        Round.objects.filter(pk=self.round.pk).update(**fields)

    def set_seat(self, **fields: int | None) -> None:
        Seat.objects.update_or_create(round=self.round, coder=self.coder, defaults=fields)


def steer(
    *, round: Round, action: str, coder: str = "", number: int | None = None, by: User | None
) -> str:
    """Do one of the `ACTIONS`, and say what came of it."""
    if action not in ACTIONS:
        raise NotFound(f"There is no action {quoted(action)}, only {listed(ACTIONS)}.")
    with staging(round.project_id):
        round.refresh_from_db()
        if round.is_open == (action in _AFTER_CLOSING):
            must = "is still open. Close it first" if round.is_open else "is closed"
            raise Conflict(f"The round {quoted(round.name)} {must}.")
        if round.is_training and action not in ("pause", "resume"):
            raise Refusal("A training round can only be paused, resumed and closed.")
        message = ACTIONS[action](Order(round, coder, number))
        name = action.replace("-", "_")
        audit.record(
            round.project, by, f"round.{name}", name=round.name, coder=coder, number=number
        )
    return message


def set_exclusion(*, coder: Member, reason: str | None, by: User | None) -> str:
    """With a reason, leave the coder's labels out of reliability and gold. With None, undo that."""
    if reason is not None and not reason.strip():
        raise Refusal("Give the reason for the exclusion. It is stated with every figure.")
    coder.exclusion = "" if reason is None else notes.checked_text(reason)
    with transaction.atomic():
        coder.save(update_fields=["exclusion"])
        action = "coder.reinstated" if reason is None else "coder.excluded"
        audit.record(coder.project, by, action, coder=coder.name, reason=reason)
    if reason is None:
        return f"The labels of {coder.name} count again."
    follow_team(coder.project)
    message = f"The labels of {coder.name} are kept, but left out of reliability and new gold."
    counted_units = queries.counted_labels(coder.project, for_gold=True).filter(
        unit=OuterRef("unit")
    )
    theirs = Label.objects.filter(round__in=coder.seats.values("round"), coder=coder, for_gold=True)
    if n := theirs.exclude(Exists(counted_units)).values("unit").distinct().count():
        message += (
            f" That leaves {counted(n, 'unit')} without a label. To code just those, open a round "
            "on the same sample that leaves out what earlier rounds have."
        )
    return message


def follow_team(project: Project) -> None:
    """Hand on the open work of whoever may no longer code."""
    running = project.rounds.filter(closed_at=None, is_training=False)
    for seat in Seat.objects.filter(round__in=running).select_related("round", "coder"):
        may_code = access.has(seat.coder, access.Right.CODE) and not seat.coder.exclusion
        if not may_code and (seat.share is not None or _in_hand(seat.round, seat.coder).exists()):
            with staging(project.pk):
                _free_work(seat.round, seat.coder)


def leave_plan(round: Round, coder: Member) -> None:
    if round.is_open and round.seats.filter(coder=coder, share__isnull=False).update(share=None):
        with staging(round.project_id):
            planning.deal_again(round)


def _pause(order: Order) -> str:
    order.set_round(paused=True)
    return "The round is paused. Answers that are on their way are still accepted."


def _resume(order: Order) -> str:
    order.set_round(paused=False)
    return "The round goes on."


def _change_k(order: Order) -> str:
    rounds.require_valid_k(k := order.number or 0)
    planning.set_coders_per_unit(order.round, k)
    return f"The round now has {counted(k, 'coder')} per unit. Claimed work is kept."


def _add(order: Order) -> str:
    coder = queries.get_active_coder(order.round.project, order.coder_name)
    if order.round.seats.filter(coder=coder, unblinded_at__isnull=False).exists():
        raise Conflict(f"{coder.name} has seen others' labels for this round, and cannot join it.")
    order.set_seat(has_left=False, share=0 if order.round.balanced else None)
    planning.deal_again(order.round)
    gate, message = order.round.training, f"{coder.name} is a coder in this round."
    if gate and not marking.mark_of(gate, coder).has_passed:
        return f"{message} They get units once they pass {quoted(gate.name)}, or you admit them."
    return message


def _cap(order: Order) -> str:
    if order.number is not None and not 0 <= order.number <= 10**9:
        raise Refusal("A cap is a number of units, from 0.")
    order.set_seat(cap=order.number)
    planning.deal_again(order.round)
    limit = "no cap" if order.number is None else f"a cap of {counted(order.number, 'unit')}"
    return f"{order.coder_name} has {limit}."


def _admit(order: Order) -> str:
    order.set_seat(is_admitted=True)
    return f"{order.coder_name} may code without passing the training."


def _hand_back(order: Order) -> str:
    order.set_seat(has_left=True)
    _free_work(order.round, order.coder)
    return f"The open work of {order.coder_name} goes to the others. Their labels stay."


def _free_work(round: Round, coder: Member) -> None:
    with transaction.atomic():
        round.refresh_from_db()
        round.seats.filter(coder=coder).update(share=None)
        for assignment in _in_hand(round, coder):
            need.take_back(round, assignment, State.LAPSED)
    planning.deal_again(round)


def _in_hand(round: Round, coder: Member) -> QuerySet[Assignment]:
    unanswered = round.assignments.filter(state__in=Assignment.UNANSWERED, coder=coder)
    return unanswered.filter(ticket__isnull=False)


def _discuss(order: Order) -> str:
    order.set_round(in_discussion=True)
    return "The round's coders can now see and discuss its disagreements."


def _end_discussion(order: Order) -> str:
    order.set_round(in_discussion=False)
    return "The discussion is closed to coders. Its comments are kept."


ACTIONS: dict[str, Callable[[Order], str]] = {
    "pause": _pause,
    "resume": _resume,
    "change-k": _change_k,
    "add": _add,
    "cap": _cap,
    "admit": _admit,
    "hand-back": _hand_back,
    "discuss": _discuss,
    "end-discussion": _end_discussion,
}
_AFTER_CLOSING = ("discuss", "end-discussion")
