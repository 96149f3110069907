"""What a coder's home page says of each round."""

from dataclasses import dataclass

from django.db.models import Q

from annotate.base.wording import counted, quoted
from annotate.coding import marking, queries
from annotate.coding.models import Round, Seat
from annotate.projects.models import Member


@dataclass(frozen=True)
class Card:
    round: Round
    state: str
    action: str = ""  # the words on its link
    is_due: bool = False
    page: str = "code"


def round_cards(coder: Member) -> list[Card]:
    """What is due comes first, and of that a training."""
    seats = {seat.round_id: seat for seat in coder.seats.all()}
    rounds = queries.rounds_for(coder).filter(Q(closed_at=None) | Q(in_discussion=True))
    cards = filter(None, (_card(r, seats.get(r.pk, Seat(round=r)), coder) for r in rounds))
    return sorted(cards, key=lambda card: (not card.is_due, not card.round.is_training))


def _card(round: Round, seat: Seat, coder: Member) -> Card | None:
    done = seat.n_done + seat.n_extra
    if not round.is_open:
        opened = "Its disagreements are open for discussion."
        return Card(round, opened, "Discuss", page="discussion") if seat.n_done else None
    if round.balanced and seat.share is None and not done:
        return None
    if round.is_training:
        mark = marking.mark_of(round, coder)
        if mark.is_final:
            return Card(round, mark.in_words, "Review your answers")
        about = f"A training of {counted(round.n_units, 'unit')}, each followed by its answer."
        return Card(round, about, "Continue training" if done else "Start training", is_due=True)
    coded = f" You have coded {counted(done, 'unit')}." if done else ""
    if (
        round.training
        and not seat.is_admitted
        and not marking.mark_of(round.training, coder).has_passed
    ):
        return Card(round, f"This round is for those who pass {quoted(round.training.name)}.")
    if round.paused:
        return Card(round, f"This round is paused.{coded}")
    # Where ties are broken, completeness would tell whether their last answer was contradicted.
    is_complete = vars(round)["n_done"] >= round.n_assignments and not round.tie_break
    if (
        is_complete
        or seat.has_left
        or coder.exclusion
        or (seat.cap is not None and seat.n_done >= seat.cap)
    ):
        state = "This round is complete." if is_complete else "You have done your part."
        return Card(round, state + coded, "Review your answers" if done else "")
    return Card(
        round, f"This round is open.{coded}", "Continue coding" if done else "Start coding", True
    )


def earned_codes(worker: Member) -> list[str]:
    """So that a crowd worker who comes back finds their completion code again."""
    seats = (
        worker.seats.exclude(round__completion_code="").select_related("round")
        if worker.is_crowd
        else []
    )
    return [seat.round.completion_code for seat in seats if _has_finished(seat, worker)]


def _has_finished(seat: Seat, worker: Member) -> bool:
    round = queries.get_round_for(worker, seat.round.name)
    if round.training and not seat.is_admitted:
        return marking.mark_of(round.training, worker).has_failed or not round.is_open
    card = _card(round, seat, worker)
    return not round.is_open or not (round.paused or (card and card.is_due))
