"""All that a coder is sent. It is an allow-list: what is not built here does not reach them."""

import json
from collections.abc import Sequence
from typing import Any

from annotate.base import sql
from annotate.codebook import values
from annotate.coding import marking
from annotate.coding.models import Assignment, Round
from annotate.coding.revisions import latest_by_assignment
from annotate.projects.models import Member

CONTEXT_LENGTH = 400
HISTORY_LENGTH = 30


def units_to_code(round: Round, coder: Member, tickets: Sequence[int]) -> list[dict[str, Any]]:
    """Without the units' own ids, which often name the speaker. A check looks like any other."""
    if not tickets:
        return []
    found = sql.rows(
        f"""
        SELECT a.ticket, COALESCE(u.text, k.text), COALESCE(earlier.text, k.before),
            COALESCE(later.text, k.after), COALESCE(u.metadata, k.metadata)
        FROM coding_assignment a
        LEFT JOIN coding_knownunit k ON k.id = a.known_id
        LEFT JOIN corpus_unit u ON u.id = a.unit_id
        LEFT JOIN corpus_unit earlier
            ON earlier.document_id = u.document_id AND earlier.position = u.position - 1
        LEFT JOIN corpus_unit later
            ON later.document_id = u.document_id AND later.position = u.position + 1
        WHERE a.coder_id = %s AND a.ticket IN ({sql.places(tickets)})
        ORDER BY a.ticket
        """,
        coder.pk,
        *tickets,
    )
    return [
        {"id": ticket, "text": text, **context(before, after), "metadata": _shown(round, metadata)}
        for ticket, text, before, after, metadata in found
    ]


def context(before: str | None, after: str | None) -> dict[str, str | None]:
    if before and len(before) > CONTEXT_LENGTH:
        before = "…" + before[-CONTEXT_LENGTH:]
    if after and len(after) > CONTEXT_LENGTH:
        after = after[:CONTEXT_LENGTH] + "…"
    return {"before": before or None, "after": after or None}


def feedback(assignment: Assignment) -> dict[str, Any]:
    """Only for a training unit that has been answered. It is on the first answer."""
    assert assignment.known is not None
    right = marking.right_answers(assignment.known, assignment.round.version.cached().codebook)
    return {
        "correct": assignment.is_correct,
        "answers": {code: values.as_json(answer) for code, answer in right.items()},
        "explanation": assignment.known.explanation,
    }


def own_history(round: Round, coder: Member, before: int | None = None) -> list[dict[str, Any]]:
    """The coder's latest units before that ticket, oldest first, each with their own answers."""
    found = sql.rows(
        """
        SELECT id FROM coding_assignment
        WHERE coder_id = %s AND ticket BETWEEN %s AND %s AND round_id + 0 = %s
          AND state IN ('done', 'skipped')
        ORDER BY ticket DESC LIMIT %s
        """,
        *(coder.pk, round.first_ticket, (before or 2**62) - 1, round.pk, HISTORY_LENGTH),
    )
    own = Assignment.objects.filter(pk__in=[pk for (pk,) in found]).select_related("known")
    by_ticket = {a.ticket: a for a in own if a.ticket}
    answered = latest_by_assignment(list(by_ticket.values()))
    units = units_to_code(round, coder, list(by_ticket))
    for unit in units:
        assignment = by_ticket[unit["id"]]
        if submission := answered.get(assignment.pk):
            unit |= {"key": submission.key, "answers": submission.answers}
        else:
            unit["skipped"] = True
        if round.is_training:
            assignment.round = round
            unit["feedback"] = feedback(assignment)
    return units


def _shown(round: Round, stored: str) -> dict[str, str]:
    metadata = json.loads(stored) if round.shown_columns else {}
    return {name: metadata[key] for name, key in round.shown_columns.items() if key in metadata}
