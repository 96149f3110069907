"""Sets of units with known answers, for training rounds and hidden checks."""

from typing import Any

from django.db.models import Count

import scoring
from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.models import Version
from annotate.coding import marking
from annotate.coding.models import KnownUnit
from annotate.corpus.models import Unit
from annotate.corpus.queries import neighbours
from annotate.projects.models import Project

MAX_IN_A_SET = 5000


def sets(project: Project) -> dict[str, int]:
    """Each set's size, by name."""
    return dict(
        project.known_units.values_list("set_name").annotate(Count("pk")).order_by("set_name")
    )


def in_set(project: Project, name: str) -> list[KnownUnit]:
    found = list(project.known_units.filter(set_name=name).order_by("pk"))
    if not found:
        names = listed(sets(project)) or "none"
        raise NotFound(f"There is no set of known units called {quoted(name)}. There are: {names}.")
    return found


def usable(project: Project, name: str, version: Version, *, hidden: bool = False) -> list[int]:
    """The ids of those that have a right answer in this version, in a fixed random order."""
    examples = (
        set(project.known_units.filter(is_example=True).values_list("unit", flat=True))
        if hidden
        else set()
    )
    ids = [
        known.pk
        for known in in_set(project, name)
        if marking.right_answers(known, version.codebook) and known.unit_id not in examples
    ]
    if not ids:
        raise Refusal(
            f"No unit of {quoted(name)} can be used: their answers are no longer in the codebook"
            f"{', or they are its examples' if hidden else ''}."
        )
    return [ids[at] for at in scoring.seeded_order(len(ids))]


def copy_of(unit: Unit) -> dict[str, Any]:
    """The fields of a known unit that looks like this one to a coder."""
    before, after = neighbours(unit)
    return {
        "unit": unit,
        "text": unit.text,
        "before": before,
        "after": after,
        "metadata": unit.metadata,
    }


def known_json(known: KnownUnit) -> dict[str, Any]:
    return {
        "set": known.set_name,
        "id": known.key,
        "text": known.text,
        "answers": known.answers,
        "explanation": known.explanation,
    }
