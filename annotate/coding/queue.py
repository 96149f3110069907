"""Fills a coder's hand, or says why there is nothing for them."""

from itertools import islice
from typing import Any

from django.db.models import Q

from annotate.base import sql
from annotate.base.wording import quoted
from annotate.coding import claims, extras, marking, shown
from annotate.coding.models import Round
from annotate.coding.standing import Standing, coder_transaction, standing_of
from annotate.projects.models import Member

MAX_HELD = 10
_MOST_SERVED = 4  # times a worker's cap: room for the most extras there can be, and for skips
HEAVY = ("known_ids", "version__content", "version__ids")  # read only when they are needed

CLOSED = "This round is closed."
PAUSED = "This round is paused. It goes on when the project's lead resumes it."
FINISHED = "You have finished. Thank you for taking part."
NO_MORE = "There is no more work for you in this round."
NOT_IN_PLAN = "This round is shared out among other coders. The project's lead can add you."
COMPLETE = "Every unit in this round has all of its labels."
CAPPED = "You have coded as many units as this round allows you."
OTHERS_NEEDED = "You have coded every unit that you can. The rest need labels from other coders."
TIES_MAY_COME = "You have coded every unit that you can. More may come while others are coding."
UNBLINDED = "You have seen others' labels for this round, so its other units go to blind coders."
OTHERS_HOLD = (
    "Other coders hold the remaining units. Any that they leave for 30 minutes are offered again."
)


def next_for(*, round_id: int, coder: Member) -> dict[str, Any]:
    with coder_transaction():
        round = Round.objects.select_related("version").defer(*HEAVY).get(pk=round_id)
        return top_up(round, coder, standing_of(round, coder))


def top_up(round: Round, coder: Member, standing: Standing) -> dict[str, Any]:
    """Renew the coder's lease, fill their hand, and say what they hold. Needs a transaction."""
    reason, must_train = _barred(round, coder, standing), None
    if reason is None and not standing.is_admitted and round.training:
        mark = marking.mark_of(round.training, coder)
        standing.is_admitted = mark.has_passed
        if mark.has_failed:
            reason = (
                f"This round is for those who passed the training {quoted(round.training.name)}."
            )
        elif not mark.has_passed:
            must_train = round.training.name
            reason = f"Do the training {quoted(must_train)} first."
    hand = {} if reason not in (None, UNBLINDED) else _held(round, coder)
    if reason is None:
        reason = (_train if round.is_training else _fill)(round, coder, standing, hand)
    standing.save()
    done = standing.n_done + standing.n_extra
    reply = {
        "assignments": shown.units_to_code(round, coder, list(hand)),
        "reason": None if hand else reason,
        "progress": {"done": done, "share": max(_share(round, standing), done + len(hand))},
        "codebook_version": round.version.number,
    }
    if must_train:
        reply["go_to"] = must_train
    elif not hand and reason != PAUSED:
        reply |= _parting(round, coder)
        if "completion_code" in reply and reason in (
            COMPLETE,
            CAPPED,
            OTHERS_NEEDED,
            OTHERS_HOLD,
            TIES_MAY_COME,
        ):
            reply["reason"] = FINISHED
    return reply


def _barred(round: Round, coder: Member, standing: Standing) -> str | None:
    if not round.is_open:
        return CLOSED
    if standing.unblinded:
        return UNBLINDED
    if coder.exclusion or standing.has_left:
        return NO_MORE
    if round.balanced and standing.share is None:
        return NOT_IN_PLAN
    return PAUSED if round.paused else None


def _held(round: Round, coder: Member) -> dict[int, bool]:
    """Ticket → whether it is real work, and no extra."""
    found = sql.rows(
        "SELECT ticket, slot IS NOT NULL FROM coding_assignment"
        " WHERE round_id = %s AND state = 'held' AND coder_id = %s",
        round.pk,
        coder.pk,
    )
    return dict(found)


def _train(round: Round, coder: Member, standing: Standing, hand: dict[int, bool]) -> str:
    ahead = extras.training_units(round, standing, MAX_HELD - len(hand))
    served = dict(zip(standing.tickets(len(ahead)), ahead, strict=True))
    extras.serve(round, coder, served)
    standing.n_served += len(served)
    hand |= dict.fromkeys(served, False)
    return "" if hand else marking.mark_of(round, coder).in_words


def _fill(round: Round, coder: Member, standing: Standing, hand: dict[int, bool]) -> str:
    """Says why the hand is empty, if it is."""
    remaining = round.n_assignments - standing.n_done_by_all
    room = min(MAX_HELD, max(1, remaining // standing.n_coders)) - len(hand)
    if standing.cap is not None:
        room = min(room, standing.cap - standing.n_done - sum(hand.values()))
        if coder.is_crowd and standing.n_served >= _MOST_SERVED * standing.cap + MAX_HELD:
            room = 0  # or skipping would let anyone with the link read the whole sample
    if room <= 0:
        return CAPPED
    others_hold = False
    if remaining:
        _draw(round, coder, standing, hand, room)
    if remaining and not hand:
        others_hold, has_freed = claims.take_back_expired(round, coder, room)
        if has_freed:
            _draw(round, coder, standing, hand, room)
    if round.tie_break:  # any other reason would tell whether their last answer was contradicted
        return TIES_MAY_COME
    if not remaining:
        return COMPLETE
    return OTHERS_HOLD if others_hold and not round.balanced else OTHERS_NEEDED


def _draw(round: Round, coder: Member, standing: Standing, hand: dict[int, bool], n: int) -> None:
    """Take the coder's next n turns, up to the first for which there is no real work."""
    has_extras = round.check_every or round.retest_every
    coming = list(islice(extras.turns(round, coder, standing), n)) if has_extras else [None] * n
    turns = dict(zip(standing.tickets(n), coming, strict=True))
    wanted = [ticket for ticket, extra in turns.items() if extra is None]
    if unfilled := wanted[claims.claim(round, coder, standing, wanted) :]:
        turns = {ticket: extra for ticket, extra in turns.items() if ticket < unfilled[0]}
    extras.serve(round, coder, {ticket: extra for ticket, extra in turns.items() if extra})
    standing.n_served += len(turns)
    hand |= {ticket: extra is None for ticket, extra in turns.items()}


def _share(round: Round, standing: Standing) -> int:
    """Without tie-breaks, which would show a disagreement, and with extras, which must not show."""
    if round.is_training:
        return round.n_units
    planned = round.n_assignments - round.n_tie_breaks
    share = standing.share or min(round.n_units, -(-planned // standing.n_coders))
    share = share if standing.cap is None else min(share, standing.cap)
    extra = sum(1 / every for every in (round.check_every, round.retest_every) if every)
    return int(share / (1 - extra))


def _parting(round: Round, coder: Member) -> dict[str, str]:
    """Where a coder who has finished goes on, or the code that a crowd worker is paid by."""
    if round.is_training and marking.mark_of(round, coder).has_passed:
        gated = Round.objects.filter(training=round, closed_at=None).order_by("-pk")
        if following := (gated.filter(seats__coder=coder) if coder.is_crowd else gated).first():
            return {"go_to": following.name}
    return {"completion_code": code} if (code := completion_code(round, coder)) else {}


def completion_code(round: Round, coder: Member) -> str:
    """Of this round or, for a training, of the newest that the worker entered through it."""
    if not coder.is_crowd:
        return ""
    entered = coder.seats.filter(Q(round=round) | Q(round__training=round)).order_by("pk")
    codes = entered.exclude(round__completion_code="").values_list(
        "round__completion_code", flat=True
    )
    return codes.last() or ""
