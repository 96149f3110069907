"""Changes to what a round needs on one unit. All of them run inside a transaction.

Work that arises while a round runs goes into the late lane. That has positions of its own, and each
seat a cursor of its own for it, so new work never lies behind a cursor.
"""

from django.db.models import F, QuerySet

from annotate.base import sql
from annotate.coding.models import Assignment, Round, Seat
from annotate.corpus.models import Unit

LATE_LANE = -(2**30)
TIE_BREAK_SLOT = 0

State = Assignment.State
Purpose = Assignment.Purpose


def change(round: Round, **counters: int) -> None:
    Round.objects.filter(pk=round.pk).update(**{n: F(n) + by for n, by in counters.items()})
    for name, by in counters.items():
        setattr(round, name, getattr(round, name) + by)


def look_again(seats: QuerySet[Seat]) -> None:
    """For when work behind their cursors has become open to them."""
    seats.update(cursor=0, late_cursor=0)


def take_back(round: Round, assignment: Assignment, new_state: State) -> None:
    """End an unanswered assignment. Its unit goes to someone else, unless k has been lowered."""
    slot, was_withdrawn = assignment.slot, assignment.state == State.WITHDRAWN
    assignment.state, assignment.slot = new_state, None
    assignment.save(update_fields=["state", "slot"])
    if slot is None:
        return
    planned = [other for other in _with_slots(round, assignment.unit_id) if other.slot]
    if slot == TIE_BREAK_SLOT or len(planned) < round.coders_per_unit:
        state = State.WITHDRAWN if was_withdrawn else State.FREE
        _offer(round, assignment.unit_id, slot, state, is_single=assignment.is_single)
    elif not was_withdrawn:
        change(round, n_assignments=-1)
        review_tie(round, assignment.unit_id)


def give_again(round: Round, assignment: Assignment) -> None:
    """For a late answer: if nobody has retaken the work, it is its first holder's again."""
    others = _with_slots(round, assignment.unit_id)
    if any(o.coder_id == assignment.coder_id and o.state != State.FREE for o in others):
        return
    free = [o for o in others if o.state == State.FREE and o.purpose == assignment.purpose]
    if free:
        taken = max(free, key=lambda other: other.coder_id == assignment.coder_id)
        assignment.state, assignment.slot = State.HELD, taken.slot
        taken.delete()
        assignment.save(update_fields=["state", "slot"])


def review_tie(round: Round, unit_id: int | None) -> None:
    """One more coder is needed for as long as the planned ones, all finished, disagree."""
    if not round.tie_break:
        return
    found = sql.rows(
        "SELECT slot, state, id, ticket FROM coding_assignment"
        " WHERE unit_id = %s AND round_id = %s AND slot IS NOT NULL ORDER BY slot",
        unit_id,
        round.pk,
    )
    extra = found.pop(0) if found and found[0][0] == TIE_BREAK_SLOT else None
    if extra and extra[3] is not None:
        return
    is_tied = all(row[1] == State.DONE for row in found) and _disagree(round, unit_id)
    if extra and not is_tied:
        Assignment.objects.filter(pk=extra[2]).delete()
        change(round, n_assignments=-(extra[1] == State.FREE), n_tie_breaks=-1)
    elif is_tied and not extra:
        is_wanted = Unit.objects.filter(id=unit_id or 0, excluded=False).exists()
        _offer(round, unit_id, TIE_BREAK_SLOT, State.FREE if is_wanted else State.WITHDRAWN)
        change(round, n_assignments=is_wanted, n_tie_breaks=1)


def _disagree(round: Round, unit_id: int | None) -> bool:
    # The + 0 keeps the planner on the unit's index, and off the round's.
    return bool(
        sql.rows(
            """
            SELECT 1 FROM coding_label WHERE unit_id = %s AND round_id + 0 = %s AND for_gold
            GROUP BY question_id
            HAVING COUNT(DISTINCT category_id) + COUNT(DISTINCT category_set)
                + COUNT(DISTINCT number) > 1
            """,
            unit_id,
            round.pk,
        )
    )


def _with_slots(round: Round, unit_id: int | None) -> list[Assignment]:
    return list(Assignment.objects.filter(unit=unit_id, round=round, slot__isnull=False))


def _offer(
    round: Round, unit_id: int | None, slot: int, state: State, is_single: bool = False
) -> None:
    change(round, n_reoffered=1)
    round.assignments.create(
        unit_id=unit_id,
        slot=slot,
        position=LATE_LANE + round.n_reoffered,
        purpose=Purpose.TIE_BREAK if slot == TIE_BREAK_SLOT else Purpose.PLANNED,
        state=state,
        is_single=is_single,
    )
