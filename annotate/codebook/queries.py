from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.changes import Change, changes
from annotate.codebook.models import Category, Question, Version
from annotate.codebook.spec import ANY_TYPE, WITH_CATEGORIES, QuestionSpec
from annotate.projects.models import Project

NO_CODEBOOK = "The project has no codebook yet. Write one first."


def versions(project: Project) -> QuerySet[Version]:
    return project.codebook_versions.order_by("-number")


def latest_version(project: Project) -> Version | None:
    return versions(project).first()


def require_version(project: Project, number: int | str | None = None) -> Version:
    """The version with this number, or else the latest."""
    for version in versions(project).only("project", "number", "created_at"):
        if not number or str(version.number) == str(number):
            return version.cached()
    raise NotFound(f"The codebook has no version {quoted(number)}." if number else NO_CODEBOOK)


def changes_in(version: Version, since: int | None = None) -> list[Change]:
    """From the version with that number, or else from the one before."""
    since = version.number - 1 if since is None else since
    if since < 1:
        return []
    return changes(require_version(version.project, since).codebook, version.codebook)


def version_json(version: Version) -> dict[str, Any]:
    return {
        "version": version.number,
        "saved_at": version.created_at.isoformat(),
        "changes": list(map(asdict, changes_in(version))),
    }


def questions(project: Project, types: Collection[str] = ANY_TYPE) -> list[Question]:
    return list(project.questions.filter(archived=False, type__in=types))


def get_question(
    project: Project, code: str | None, types: Collection[str] = ANY_TYPE, *, or_first: bool = False
) -> Question:
    """The question with this code. It may be left out where only one is of these types."""
    needed = f"This needs a question of one of these types: {listed(types)}."
    if code and (question := project.questions.filter(code=code).first()):
        if question.type not in types:
            raise Refusal(f"{quoted(code)} is a question of the type {question.type}. {needed}")
        return question
    current = questions(project, types)
    if not current:
        raise NotFound(needed if project.questions.exists() else NO_CODEBOOK)
    codes = listed(question.code for question in current)
    if code:
        raise NotFound(f"There is no question {quoted(code)}. The questions are: {codes}.")
    if len(current) > 1 and not or_first:
        raise Refusal(f"The project has several questions, so choose a question: {codes}.")
    return current[0]


def current_spec(question: Question) -> QuestionSpec:
    spec = require_version(question.project).codebook.by_code.get(question.code)
    if spec is None:
        raise Refusal(f"The question {quoted(question.code)} is no longer in the codebook.")
    return spec


def get_category(project: Project, question_code: str | None, code: str) -> Category:
    """Also an archived one."""
    question = get_question(project, question_code, WITH_CATEGORIES)
    category = question.categories.filter(code=code).first()
    if category is None:
        raise NotFound(f"{quoted(code)} has never been a category of {quoted(question.code)}.")
    return category


def split_categories(project: Project) -> list[Category]:
    """Those that current categories were split from."""
    parts = Category.objects.filter(question__project=project, archived=False)
    wholes = Category.objects.filter(pk__in=parts.values("split_from"), archived=True)
    return list(wholes.select_related("question"))
