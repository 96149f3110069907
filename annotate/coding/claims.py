"""Claims a round's free work. It runs after every label, so its SQL costs the same in any round."""

from collections.abc import Sequence

from django.utils import timezone

from annotate.base import sql
from annotate.coding import need
from annotate.coding.models import Assignment, Round
from annotate.coding.standing import Standing
from annotate.projects.models import Member

# The + 0 keeps the planner on the unit's index, and off the coder's.
NOT_ON_THE_UNIT = """NOT EXISTS (
    SELECT 1 FROM coding_assignment mine
    WHERE mine.unit_id = a.unit_id AND mine.round_id = a.round_id AND mine.coder_id + 0 = %s
      AND (mine.slot IS NOT NULL OR mine.state = 'skipped' AND mine.purpose != 'retest')
)"""


def claim(round: Round, coder: Member, standing: Standing, tickets: Sequence[int]) -> int:
    """Take an assignment for each ticket, as far as there are any. Says how many were taken."""
    lanes = [_late, _own, _unreserved]
    if standing.cap is not None:  # or their cap would strand what is kept for them
        lanes = [_own, _late, _unreserved]
    n_taken = 0
    for lane in lanes:
        while n_taken < len(tickets) and (
            ids := lane(round, coder, standing, len(tickets) - n_taken)
        ):
            for pk in ids:
                n_taken += sql.execute(
                    "UPDATE coding_assignment SET state = 'held', coder_id = %s, ticket = %s"
                    " WHERE id = %s AND state = 'free'",
                    coder.pk,
                    tickets[n_taken],
                    pk,
                )
    return n_taken


def take_back_expired(round: Round, coder: Member, most: int) -> tuple[bool, bool]:
    """Whether others hold work that this coder could do, and whether any of it was freed.

    Only for when nothing is free: the holder may be offline, with these labels in their outbox.
    In a balanced plan a share stays its coder's until a lead hands it back.
    """
    held_by_others = sql.rows(
        f"""
        SELECT a.id, a.unit_id, seat.lease_expires_at < %s AND seat.share IS NULL
            OR seat.unblinded_at IS NOT NULL OR m.archived_at IS NOT NULL
        FROM coding_assignment a
        JOIN coding_seat seat ON seat.round_id = a.round_id AND seat.coder_id = a.coder_id
        JOIN projects_member m ON m.id = a.coder_id
        WHERE a.round_id = %s AND a.state = 'held' AND a.slot IS NOT NULL AND {NOT_ON_THE_UNIT}
        ORDER BY a.position
        """,
        sql.timestamp(timezone.now()),
        round.pk,
        coder.pk,
    )
    one_a_unit = {unit_id: pk for pk, unit_id, expired in held_by_others if expired}
    for assignment in Assignment.objects.filter(pk__in=list(one_a_unit.values())[:most]):
        need.take_back(round, assignment, Assignment.State.LAPSED)
        need.look_again(round.seats.filter(coder=assignment.coder_id))
    return bool(held_by_others), bool(one_a_unit)


def _own(round: Round, coder: Member, standing: Standing, wanted: int) -> list[int]:
    if not round.balanced:
        return []
    found = sql.rows(
        "SELECT id FROM coding_assignment WHERE round_id = %s AND state = 'free' AND coder_id = %s"
        " ORDER BY position LIMIT %s",
        round.pk,
        coder.pk,
        wanted,
    )
    return [pk for (pk,) in found]


def _late(round: Round, coder: Member, standing: Standing, wanted: int) -> list[int]:
    start, end = need.LATE_LANE + standing.late_cursor, need.LATE_LANE + round.n_reoffered
    ids, reached = _open_between(round, coder, start, end, wanted)
    standing.late_cursor = reached - need.LATE_LANE
    return ids


def _unreserved(round: Round, coder: Member, standing: Standing, wanted: int) -> list[int]:
    ids, standing.cursor = _open_between(round, coder, standing.cursor, round.n_units, wanted)
    return ids


def _open_between(
    round: Round, coder: Member, start: int, end: int, wanted: int
) -> tuple[list[int], int]:
    """Free assignments on different units, and the position up to which there are no others."""
    if start >= end:
        return [], start
    found = sql.rows(
        f"""
        SELECT MIN(unit_id), MIN(id), position FROM coding_assignment a
        WHERE round_id = %s AND state = 'free' AND coder_id IS NULL
          AND position > %s AND position <= %s AND {NOT_ON_THE_UNIT}
        GROUP BY position ORDER BY position LIMIT %s
        """,
        *(round.pk, start, end, coder.pk, wanted),
    )
    one_a_unit = {unit_id: pk for unit_id, pk, _ in found}
    return list(one_a_unit.values()), found[-1][2] if len(found) == wanted else end
