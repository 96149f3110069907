"""Hands out work. It runs after every label, so it is SQL that costs the same in any round."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.base import sql
from annotate.coding import shown
from annotate.coding.models import Assignment, Round, Seat
from annotate.projects.models import Member

MAX_HELD = 10
LEASE = timedelta(minutes=30)

CLOSED = "This round is closed."
COMPLETE = "Every unit in this round has all of its labels."
OTHERS_NEEDED = "You have coded every unit that you can. The rest need labels from other coders."
UNBLINDED = "You have seen others' labels for this round, so its other units go to blind coders."
OTHERS_HOLD = (
    "Other coders hold the remaining units. Any that they leave for 30 minutes are offered again."
)

_NOT_ON_THE_UNIT = """NOT EXISTS (
    SELECT 1 FROM coding_assignment mine
    WHERE mine.unit_id = a.unit_id AND mine.round_id = a.round_id
      AND mine.slot IS NOT NULL AND mine.coder_id = %s
)"""

_next_writer = threading.Lock()


@contextmanager
def coder_transaction() -> Iterator[None]:
    """Threads line up here, since SQLite would make them sleep and retry in no fair order."""
    with _next_writer, transaction.atomic():
        yield


@dataclass
class Standing:
    """A coder's seat, with what it takes to work out their share."""

    seat_id: int
    cursor: int
    n_done: int
    unblinded: bool
    n_done_by_all: int
    n_coders: int


def next_for(*, round_id: int, coder: Member) -> dict[str, Any]:
    with coder_transaction():
        round = Round.objects.get(pk=round_id)
        return top_up(round, coder, standing_of(round, coder))


def standing_of(round: Round, coder: Member) -> Standing:
    found = sql.rows(
        """
        SELECT id, cursor, n_done, unblinded_at IS NOT NULL,
            (SELECT SUM(n_done) FROM coding_seat WHERE round_id = seat.round_id),
            1 + (SELECT COUNT(*) FROM projects_member m
                 WHERE m.project_id = %s AND m.id != seat.coder_id AND m.archived_at IS NULL
                   AND (m.is_coder OR EXISTS (
                       SELECT 1 FROM coding_seat s WHERE s.round_id = seat.round_id
                         AND s.coder_id = m.id AND s.lease_expires_at IS NOT NULL)))
        FROM coding_seat seat WHERE round_id = %s AND coder_id = %s
        """,
        round.project_id,
        round.pk,
        coder.pk,
    )
    if found:
        return Standing(*found[0])
    Seat.objects.create(round=round, coder=coder)
    return standing_of(round, coder)


def top_up(round: Round, coder: Member, standing: Standing) -> dict[str, Any]:
    """Renew the coder's lease, fill their hand, and say what they hold. Needs a transaction."""
    now, remaining = timezone.now(), round.n_assignments - standing.n_done_by_all
    held, reason = [], CLOSED
    if round.is_open and standing.unblinded:
        held, reason = _held(round, coder), UNBLINDED
    elif round.is_open:
        held, reason = _held(round, coder), COMPLETE
        wanted = min(MAX_HELD, max(1, remaining // standing.n_coders)) - len(held)
        if wanted > 0:
            held += _claim_free(round, coder, standing, wanted)
        if not held and remaining:
            held, reason = _retake_expired(round, coder, wanted, now)
    sql.execute(
        "UPDATE coding_seat SET cursor = %s, n_done = %s, lease_expires_at = %s WHERE id = %s",
        standing.cursor,
        standing.n_done,
        sql.timestamp(now + LEASE),
        standing.seat_id,
    )
    share = min(round.n_units, -(-round.n_assignments // standing.n_coders))
    return {
        "assignments": shown.units_to_code(round, held),
        "reason": None if held else reason,
        "progress": {"done": standing.n_done, "share": max(share, standing.n_done + len(held))},
    }


def _held(round: Round, coder: Member) -> list[int]:
    found = sql.rows(
        "SELECT id FROM coding_assignment WHERE round_id = %s AND state = 'held' AND coder_id = %s",
        round.pk,
        coder.pk,
    )
    return [pk for (pk,) in found]


def _claim_free(round: Round, coder: Member, standing: Standing, wanted: int) -> list[int]:
    candidates = sql.rows(
        f"""
        SELECT MIN(id), position FROM coding_assignment a
        WHERE round_id = %s AND state = 'free' AND coder_id IS NULL AND position > %s
          AND {_NOT_ON_THE_UNIT}
        GROUP BY position ORDER BY position LIMIT %s
        """,
        round.pk,
        standing.cursor,
        coder.pk,
        wanted,
    )
    standing.cursor = candidates[-1][1] if len(candidates) == wanted else round.n_units
    claim = """UPDATE coding_assignment SET state = 'held', coder_id = %s
               WHERE id = %s AND state = 'free'"""
    return [pk for pk, _ in candidates if sql.execute(claim, coder.pk, pk)]


def _retake_expired(
    round: Round, coder: Member, wanted: int, now: datetime
) -> tuple[list[int], str]:
    """Only when nothing is free: the holder may be offline, with these labels in their outbox.

    That also means that the unit has no free slot, which would now lie behind its holder's cursor.
    """
    held_by_others = sql.rows(
        f"""
        SELECT a.id, a.unit_id, a.slot, a.position,
               seat.lease_expires_at < %s OR seat.unblinded_at IS NOT NULL
               OR m.archived_at IS NOT NULL
        FROM coding_assignment a
        JOIN coding_seat seat ON seat.round_id = a.round_id AND seat.coder_id = a.coder_id
        JOIN projects_member m ON m.id = a.coder_id
        WHERE a.round_id = %s AND a.state = 'held' AND {_NOT_ON_THE_UNIT}
        ORDER BY a.position
        """,
        sql.timestamp(now),
        round.pk,
        coder.pk,
    )
    taken: dict[int, int] = {}
    for pk, unit_id, slot, position, expired in held_by_others:
        if not expired or unit_id in taken or len(taken) == wanted:
            continue
        if Assignment.objects.filter(pk=pk, state="held").update(state="lapsed", slot=None):
            taken[unit_id] = round.assignments.create(
                unit_id=unit_id, slot=slot, position=position, state="held", coder=coder
            ).pk
    return list(taken.values()), OTHERS_HOLD if held_by_others else OTHERS_NEEDED
