"""Chooses the units that make no labels: training units, hidden checks and retests."""

import random
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from annotate.base import sql
from annotate.coding.models import Assignment, Round
from annotate.coding.standing import Standing
from annotate.projects.models import Member

# A retest is of a unit that its coder answered between so many units ago.
RETEST_GAP = range(10, 60)

Purpose = Assignment.Purpose


class Extra(NamedTuple):
    purpose: str
    unit_id: int | None
    known_id: int | None


def turns(round: Round, coder: Member, standing: Standing) -> Iterator[Extra | None]:
    """For each of the coder's next turns an extra, or None where it is the turn of real work."""
    dice = random.Random(f"{standing.seat_id}:{standing.n_served}")
    checks, retests = _checks(round, coder, dice), _retests(round, coder, dice)

    def is_due(turn: int, every: int, purpose: str) -> bool:
        """Once in each run of `every` turns, at a place that cannot be foreseen."""
        seed = f"{round.created_at}:{standing.seat_id}:{purpose}:{turn // max(every, 1)}"
        return every > 0 and turn % every == random.Random(seed).randrange(every)

    for turn in count(standing.n_served):
        check = next(checks, None) if is_due(turn, round.check_every, Purpose.CHECK) else None
        is_retest = not check and is_due(turn, round.retest_every, Purpose.RETEST)
        yield next(retests, None) if is_retest else check


def training_units(round: Round, standing: Standing, wanted: int) -> list[Extra]:
    ahead = round.known_ids[standing.n_served : standing.n_served + wanted]
    return [Extra(Purpose.TRAINING.value, None, pk) for pk in ahead]


def serve(round: Round, coder: Member, extras: dict[int, Extra]) -> None:
    """By ticket."""
    if extras:
        rows = [(round.pk, coder.pk, 0, "held", ticket, *extra) for ticket, extra in extras.items()]
        fields = "round_id coder_id position state ticket purpose unit_id known_id"
        sql.insert(Assignment, fields, rows)


def _checks(round: Round, coder: Member, dice: random.Random) -> Iterator[Extra]:
    """Never one that the coder has met, in training or in another round."""
    met = sql.rows(
        "SELECT known_id FROM coding_assignment WHERE coder_id = %s AND known_id IS NOT NULL",
        coder.pk,
    )
    unmet = sorted(set(round.known_ids) - {pk for (pk,) in met})
    while unmet:
        yield Extra(Purpose.CHECK.value, None, unmet.pop(dice.randrange(len(unmet))))


def _retests(round: Round, coder: Member, dice: random.Random) -> Iterator[Extra]:
    recent = sql.rows(
        """
        SELECT unit_id, purpose, state FROM coding_assignment
        WHERE coder_id = %s AND ticket >= %s AND round_id + 0 = %s
        ORDER BY ticket DESC LIMIT %s
        """,
        *(coder.pk, round.first_ticket, round.pk, 2 * RETEST_GAP.stop),
    )
    retested = {unit for unit, purpose, _ in recent if purpose == Purpose.RETEST}
    done = [unit for unit, *kind in recent if kind == [Purpose.PLANNED, Assignment.State.DONE]]
    ripe = [unit for unit in done[RETEST_GAP.start : RETEST_GAP.stop] if unit not in retested]
    while ripe:
        yield Extra(Purpose.RETEST.value, ripe.pop(dice.randrange(len(ripe))), None)
