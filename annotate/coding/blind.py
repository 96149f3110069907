"""Keeps reliability blind when someone who codes may also look at others' labels."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.base.errors import Conflict
from annotate.base.wording import listed, quoted
from annotate.coding import steering
from annotate.coding.models import Assignment, Round, Seat
from annotate.projects import access, audit
from annotate.projects.models import Member


class StillBlind(Conflict):
    """The warning that a coder must accept before they see others' labels."""

    def __init__(self, rounds: Sequence[Round]) -> None:
        self.rounds = rounds
        super().__init__(
            f"You are a coder in the open round {listed(quoted(round.name) for round in rounds)}, "
            "and this shows other coders' labels. If you go on, you get no more of its units, and "
            "answers that you still give or change count for gold, but not for reliability."
        )


def before_showing_labels(member: Member, rounds: Sequence[Round]) -> None:
    """Call it before showing who gave a unit which label in these rounds, or what follows from it.

    A coder is warned first. For anyone else it is just noted, in case they start to code later.
    """
    revealing = [round for round in rounds if _could_be_swayed(member, round)]
    started = member.seats.filter(Q(lease_expires_at__isnull=False) | Q(share__isnull=False))
    coding = [r for r in revealing if member.is_coder or started.filter(round=r).exists()]
    if warn := [round for round in coding if round.is_open]:
        raise StillBlind(warn)
    for round in revealing:
        unblind(round=round, member=member)


def has_nothing_to_lose(member: Member, rounds: Sequence[Round]) -> bool:
    """Whether a page may show a few disputed texts in passing."""
    may_code = access.has(member, access.Right.CODE)
    return not (may_code and any(_could_be_swayed(member, round) for round in rounds))


def is_unblinded(round: Round, member: Member) -> bool:
    return round.seats.filter(coder=member, unblinded_at__isnull=False).exists()


def unblind(*, round: Round, member: Member) -> None:
    with transaction.atomic():
        seat, _ = Seat.objects.get_or_create(round=round, coder=member)
        if Seat.objects.filter(pk=seat.pk, unblinded_at=None).update(unblinded_at=timezone.now()):
            audit.record(round.project, member.user, "round.unblinded", name=round.name)
    steering.leave_plan(round, member)


def _could_be_swayed(member: Member, round: Round) -> bool:
    unanswered = [*Assignment.UNANSWERED, *Assignment.TAKEN_BACK]  # each can still be answered
    return (
        (round.is_open or round.assignments.filter(state__in=unanswered, coder=member).exists())
        and not is_unblinded(round, member)
        and round.seats.filter(~Q(coder=member), n_done__gt=0).exists()
    )
