"""The lead's inbox of skips and flags, and comments on units."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import QuerySet

from annotate.base.errors import Refusal
from annotate.codebook.values import storable
from annotate.coding.models import Note, Round
from annotate.projects.models import Project

MAX_LENGTH = 5000


def checked_text(text: str) -> str:
    text = storable(text)
    if not 0 < len(text) <= MAX_LENGTH:
        raise Refusal(f"Write a comment of up to {MAX_LENGTH:,} characters.")
    return text


def inbox(project: Project, *, handled: bool = False) -> QuerySet[Note]:
    notes = Note.objects.filter(round__project=project, is_handled=handled)
    from_coders = notes.exclude(kind=Note.Kind.DISCUSSION).order_by("-pk")
    return from_coders.select_related("round", "author", "unit", "assignment__known")


def set_handled(project: Project, ids: Collection[int], *, handled: bool) -> int:
    return inbox(project, handled=not handled).filter(pk__in=ids).update(is_handled=handled)


def on_units(unit_ids: Collection[int], rounds: Sequence[Round]) -> dict[int | None, list[Note]]:
    found, wanted = defaultdict(list), {round.pk for round in rounds}
    for note in Note.objects.filter(unit__in=unit_ids).select_related("author").order_by("pk"):
        if note.round_id in wanted:
            found[note.unit_id].append(note)
    return found


def note_json(note: Note) -> dict[str, Any]:
    about = note.unit or (note.assignment.known if note.assignment else None)
    assert about is not None
    return {
        "id": note.pk,
        "kind": note.kind,
        "round": note.round.name,
        "coder": note.author.name,
        "unit": about.key,
        "in_corpus": note.unit is not None,
        "text": about.text,
        "comment": note.text,
        "when": note.created_at.isoformat(timespec="seconds"),
    }
