"""Bulk changes to a round's free work. Each chunk leaves it sound, so coders go on meanwhile."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

import scoring
from annotate.base import sql
from annotate.base.staging import Progress, insert_in_chunks, no_progress, write_in_chunks
from annotate.coding import need
from annotate.coding.claims import NOT_ON_THE_UNIT
from annotate.coding.models import Assignment, Round, Seat
from annotate.corpus.models import Unit

State, Purpose = Assignment.State, Assignment.Purpose
_FIELDS = "round_id unit_id position is_single slot coder_id"


def lay_out(
    round: Round, unit_ids: Sequence[int], single: Collection[int], progress: Progress = no_progress
) -> None:
    """The assignments of a round that nobody can see yet. The `single` units get one coder."""
    seats = _planned_seats(round)
    needs = [1 if unit in single else round.coders_per_unit for unit in unit_ids]
    dealt: Iterable[Sequence[int | None]] = ([None] * n for n in needs)
    if round.balanced:
        hands = scoring.deal(needs, len(seats), seed=_seed(round))
        dealt = ([seats[at].coder_id for at in hand] for hand in hands)
    rows = (
        (round.pk, unit, position, unit in single, slot, coder)
        for position, (unit, coders) in enumerate(zip(unit_ids, dealt, strict=True), 1)
        for slot, coder in enumerate(coders, 1)
    )
    insert_in_chunks(Assignment, _FIELDS, rows, total=sum(needs), progress=progress)
    round.n_units, round.n_assignments = len(unit_ids), sum(needs)
    _note_shares(round)


def add_units(round: Round, unit_ids: Sequence[int]) -> None:
    """At the end of an open round's order, and outside its reliability subset if it has one."""
    is_single = round.reliability_units is not None
    slots = range(1, 2 if is_single else round.coders_per_unit + 1)

    def write(ids: list[int]) -> None:
        numbered = enumerate(ids, round.n_units + 1)
        rows = [
            (round.pk, unit, at, is_single, slot, None) for at, unit in numbered for slot in slots
        ]
        sql.insert(Assignment, _FIELDS, rows)
        need.change(round, n_units=len(ids), n_assignments=len(rows))
        withdraw(round, Unit.objects.filter(pk__in=ids, excluded=True).values_list("pk", flat=True))

    write_in_chunks(unit_ids, write, size=sql.IDS_PER_QUERY // 2)
    deal_again(round)


def set_coders_per_unit(round: Round, k: int) -> None:
    """Lowering it removes only unclaimed work. Cut short, it is finished by doing it again."""
    stored = Round.objects.filter(pk=round.pk)
    stored.update(coders_per_unit=min(k, round.coders_per_unit))
    shared = round.assignments.filter(purpose=Purpose.PLANNED, is_single=False)
    [units] = sql.integer_columns(shared, "unit_id")
    write_in_chunks(sorted(set(units.tolist())), lambda ids: _resize(round, ids, k), size=300)
    stored.update(coders_per_unit=k)
    round.coders_per_unit = k
    deal_again(round)


def deal_again(round: Round) -> None:
    """Share all unclaimed work of a balanced plan equally among the coders that it has now."""
    if round.balanced:
        seats = _planned_seats(round)
        free, barred, taken = _unclaimed(round, {s.coder_id: at for at, s in enumerate(seats)})
        hands = scoring.deal(
            [len(ids) for ids in free.values()],
            len(seats),
            barred={at: barred[unit] for at, unit in enumerate(free) if unit in barred},
            room=[None if s.cap is None else max(0, s.cap - taken[s.coder_id]) for s in seats],
            seed=_seed(round),
        )
        coders = ([seats[at].coder_id for at in hand] for hand in hands)
        write_in_chunks(zip(free.values(), coders, strict=True), _reserve, size=300)
        _note_shares(round)
    need.look_again(round.seats.all())


def withdraw(round: Round, unit_ids: Iterable[int]) -> None:
    unfinished = round.assignments.filter(
        unit__in=unit_ids, slot__isnull=False, state__in=[State.FREE, State.HELD]
    )
    need.change(round, n_assignments=-unfinished.update(state=State.WITHDRAWN))


def restore(round: Round, unit_ids: Iterable[int]) -> None:
    withdrawn = round.assignments.filter(unit__in=unit_ids, state=State.WITHDRAWN)
    # One that was in a coder's hand is freed too, or it could overfill that hand.
    for claimed in withdrawn.filter(ticket__isnull=False):
        need.take_back(round, claimed, State.LAPSED)
    if restored := withdrawn.update(state=State.FREE):
        need.change(round, n_assignments=restored)
        need.look_again(round.seats.all())


def _resize(round: Round, unit_ids: list[int], k: int) -> None:
    round.refresh_from_db(fields=["n_reoffered"])
    by_unit = defaultdict(list)
    found = Assignment.objects.filter(unit__in=unit_ids, round=round, purpose=Purpose.PLANNED)
    for row in found.values_list("unit", "pk", "slot", "position", "state", "ticket", named=True):
        by_unit[row.unit].append(row)
    added: list[tuple[Any, ...]] = []
    removed: list[Any] = []
    for unit, rows in by_unit.items():
        slots = {row.slot for row in rows} - {None}
        unclaimed = sorted(
            (row for row in rows if row.ticket is None), key=lambda row: row.position
        )
        removed += unclaimed[: max(0, len(slots) - k)]
        unused = islice((slot for slot in count(1) if slot not in slots), max(0, k - len(slots)))
        position = max(row.position for row in rows)
        added += [(round.pk, unit, position, False, slot, None) for slot in unused]
    for chunk in sql.chunks(row.pk for row in removed):
        sql.execute(f"DELETE FROM coding_assignment WHERE id IN ({sql.places(chunk)})", *chunk)
    sql.insert(Assignment, _FIELDS, added)
    need.change(round, n_assignments=len(added) - sum(row.state == State.FREE for row in removed))
    excluded = Unit.objects.filter(pk__in={row[1] for row in added}, excluded=True)
    withdraw(round, excluded.values_list("pk", flat=True))
    for unit, rows in by_unit.items():
        if any(row.state == State.DONE for row in rows):
            need.review_tie(round, unit)


def _planned_seats(round: Round) -> list[Seat]:
    return list(round.seats.filter(share__isnull=False).order_by("pk"))


def _seed(round: Round) -> int:
    return round.sample.seed if round.sample else 0


def _unclaimed(
    round: Round, place_of: dict[int, int]
) -> tuple[dict[int, list[int]], dict[int, set[int]], Counter[int]]:
    """By unit its unclaimed assignments and the coders who cannot have them; and coders' work."""
    free, barred, taken = defaultdict(list), defaultdict(set), Counter[int]()
    for pk, unit, coder, ticket, slot, state in _assignments_on_units(round):
        if ticket is None and slot != need.TIE_BREAK_SLOT:
            free[unit].append(pk)
        elif coder in place_of and state != State.LAPSED:
            barred[unit].add(place_of[coder])
            taken[coder] += slot is not None
    return free, barred, taken


def _assignments_on_units(round: Round) -> Iterator[tuple[Any, ...]]:
    real = round.assignments.filter(purpose__in=[Purpose.PLANNED, Purpose.TIE_BREAK])
    return (
        real.order_by("pk").values_list("pk", "unit", "coder", "ticket", "slot", "state").iterator()
    )


def _reserve(units: list[tuple[list[int], list[int]]]) -> None:
    """Conditionally, since coders have been claiming while the deal was worked out."""
    unclaimed = "UPDATE coding_assignment AS a SET coder_id = %s WHERE id = %s AND ticket IS NULL"
    sql.execute_many(unclaimed, [(None, pk) for ids, _ in units for pk in ids])
    sql.execute_many(
        f"{unclaimed} AND {NOT_ON_THE_UNIT}",
        [
            (coder, pk, coder)
            for ids, coders in units
            for pk, coder in zip(ids, coders, strict=False)
        ],
    )


def _note_shares(round: Round) -> None:
    if not round.balanced:
        return
    wanted = round.assignments.filter(~Q(state=State.WITHDRAWN), slot__gt=need.TIE_BREAK_SLOT)
    shares = dict(wanted.values_list("coder").annotate(Count("pk")))
    with transaction.atomic():
        for seat in _planned_seats(round):
            Seat.objects.filter(pk=seat.pk).update(share=shares.get(seat.coder_id, 0))
