"""A coder's seat as the queue needs it: read in one query, and written back in one."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotate.base import sql
from annotate.coding.models import Round, Seat
from annotate.projects.models import Member

LEASE = timedelta(minutes=30)

_next_writer = threading.Lock()


@contextmanager
def coder_transaction() -> Iterator[None]:
    """Threads line up here, since SQLite would make them sleep and retry in no fair order."""
    with _next_writer, transaction.atomic():
        yield


@dataclass
class Standing:
    seat_id: int
    cursor: int
    late_cursor: int
    n_done: int
    n_extra: int
    n_served: int
    last_ticket: int
    is_admitted: bool
    share: int | None
    cap: int | None
    has_left: bool
    unblinded: bool
    n_done_by_all: int
    n_coders: int

    def tickets(self, count: int) -> range:
        first = max(time.time_ns() // 1000, self.last_ticket + 1)
        self.last_ticket = first + count - 1
        return range(first, first + count)

    def save(self) -> None:
        """This renews the lease."""
        sql.execute(
            """
            UPDATE coding_seat SET cursor = %s, late_cursor = %s, n_done = %s, n_extra = %s,
                n_served = %s, last_ticket = %s, is_admitted = %s, lease_expires_at = %s
            WHERE id = %s
            """,
            *(self.cursor, self.late_cursor, self.n_done, self.n_extra),
            *(self.n_served, self.last_ticket, self.is_admitted),
            *(sql.timestamp(timezone.now() + LEASE), self.seat_id),
        )


def standing_of(round: Round, coder: Member) -> Standing:
    found = sql.rows(
        """
        SELECT id, cursor, late_cursor, n_done, n_extra, n_served, last_ticket, is_admitted,
            share, cap, has_left, unblinded_at IS NOT NULL,
            (SELECT SUM(n_done) FROM coding_seat WHERE round_id = seat.round_id),
            1 + (SELECT COUNT(*) FROM projects_member m
                 LEFT JOIN coding_seat s ON s.round_id = seat.round_id AND s.coder_id = m.id
                 WHERE m.project_id = %s AND m.id != seat.coder_id AND m.archived_at IS NULL
                   AND m.exclusion = '' AND s.has_left IS NOT TRUE
                   AND (m.is_coder AND NOT m.is_crowd OR s.lease_expires_at IS NOT NULL))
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
