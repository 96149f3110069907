"""Keeps coding blind: what a coder is sent, and what happens when one looks at others' labels."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.base import sql
from annotate.base.errors import Conflict
from annotate.base.wording import listed, quoted
from annotate.coding.models import Assignment, Label, Round, Seat
from annotate.projects import audit
from annotate.projects.models import Member

CONTEXT_LENGTH = 400
HISTORY_LENGTH = 30


def units_to_code(round: Round, assignment_ids: Sequence[int]) -> list[dict[str, Any]]:
    """All that a coder learns of a unit. Its id is not among it: ids often name the speaker."""
    if not assignment_ids:
        return []
    found = sql.rows(
        f"""
        SELECT a.id, u.text, earlier.text, later.text, u.metadata
        FROM coding_assignment a
        JOIN corpus_unit u ON u.id = a.unit_id
        LEFT JOIN corpus_unit earlier
            ON earlier.document_id = u.document_id AND earlier.position = u.position - 1
        LEFT JOIN corpus_unit later
            ON later.document_id = u.document_id AND later.position = u.position + 1
        WHERE a.id IN ({", ".join(["%s"] * len(assignment_ids))})
        ORDER BY a.position
        """,
        *assignment_ids,
    )
    return [
        {
            "id": pk,
            "text": text,
            "before": before
            if len(before or "") <= CONTEXT_LENGTH
            else "…" + before[-CONTEXT_LENGTH:],
            "after": after if len(after or "") <= CONTEXT_LENGTH else after[:CONTEXT_LENGTH] + "…",
            "metadata": _shown(round, metadata),
        }
        for pk, text, before, after, metadata in found
    ]


def own_history(round: Round, coder: Member) -> list[dict[str, Any]]:
    """The coder's latest units with their own answers, oldest first, to go back and correct."""
    done = round.assignments.filter(state=Assignment.State.DONE, coder=coder).order_by("-position")
    ids = list(done.values_list("pk", flat=True)[:HISTORY_LENGTH])
    units = {unit["id"]: {**unit, "answers": {}} for unit in units_to_code(round, ids)}
    labels = Label.objects.filter(submission__assignment__in=ids, for_gold=True)
    for pk, key, question, category in labels.values_list(
        "submission__assignment", "submission__key", "question__code", "category__code"
    ):
        units[pk]["key"], units[pk]["answers"][question] = key, category
    return list(units.values())


def _shown(round: Round, stored: str) -> dict[str, str]:
    metadata = json.loads(stored) if round.shown_columns else {}
    return {name: metadata[key] for name, key in round.shown_columns.items() if key in metadata}


class StillBlind(Conflict):
    """The warning that a coder must accept before they see others' labels."""

    def __init__(self, rounds: Sequence[Round]) -> None:
        self.rounds = rounds
        names = listed(quoted(round.name) for round in rounds)
        super().__init__(
            f"You are a coder in the open round {names}, and this shows other coders' labels. "
            "If you go on, answers that you give or change there from now on count for gold, "
            "but not for reliability."
        )


def before_showing_labels(member: Member, rounds: Sequence[Round]) -> None:
    """Call it before showing who gave a unit which label in these rounds, or what follows from it.

    A coder is warned first. For anyone else it is just noted, in case they start to code later.
    """
    revealing = [
        round
        for round in rounds
        if round.is_open
        and not round.seats.filter(coder=member, unblinded_at__isnull=False).exists()
        and round.seats.filter(~Q(coder=member), n_done__gt=0).exists()
    ]
    coding = member.seats.filter(lease_expires_at__isnull=False)
    if warn := [r for r in revealing if member.is_coder or coding.filter(round=r).exists()]:
        raise StillBlind(warn)
    for round in revealing:
        unblind(round=round, member=member)


@transaction.atomic
def unblind(*, round: Round, member: Member) -> None:
    seat, _ = Seat.objects.get_or_create(round=round, coder=member)
    if Seat.objects.filter(pk=seat.pk, unblinded_at=None).update(unblinded_at=timezone.now()):
        audit.record(round.project, member.user, "round.unblinded", name=round.name)
