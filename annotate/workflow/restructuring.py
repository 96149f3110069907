"""Merges and splits categories."""

from collections.abc import Sequence

from annotate.codebook import edits
from annotate.codebook.queries import get_question
from annotate.codebook.spec import WITH_CATEGORIES
from annotate.projects.models import Project, User
from annotate.workflow.services import revise_codebook


def merge(
    *, project: Project, question: str | None, categories: Sequence[str], name: str, by: User | None
) -> str:
    codebook = edits.merge(get_question(project, question, WITH_CATEGORIES), categories, name)
    saved = revise_codebook(project=project, codebook=codebook, by=by)
    return f"{saved} Answers stay as they were given, and count as the merged category."


def split(
    *, project: Project, question: str | None, category: str, names: Sequence[str], by: User | None
) -> str:
    codebook = edits.split(get_question(project, question, WITH_CATEGORIES), category, names)
    saved = revise_codebook(project=project, codebook=codebook, by=by)
    return f"{saved} Define the new categories, then open a round that recodes the old one's units."
