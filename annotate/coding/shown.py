"""All that a coder is sent. It is an allow-list: what is not built here does not reach them."""

import json
from collections.abc import Sequence
from typing import Any

from annotate.base import sql
from annotate.coding.models import Assignment, Label, Round
from annotate.projects.models import Member

CONTEXT_LENGTH = 400
HISTORY_LENGTH = 30


def units_to_code(round: Round, assignment_ids: Sequence[int]) -> list[dict[str, Any]]:
    """Without the units' own ids, which often name the speaker."""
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
    if round.file_name:  # imported labels were not given here, and cannot be revised
        return []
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
