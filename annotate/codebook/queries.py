from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.models import Category, Question, Version
from annotate.projects.models import Project

if TYPE_CHECKING:
    from scoring.arrays import Integers

NO_CODEBOOK = "The project has no codebook yet. Write one first."


def latest_version(project: Project) -> Version | None:
    return project.codebook_versions.order_by("-number").first()


def require_version(project: Project) -> Version:
    version = latest_version(project)
    if version is None:
        raise NotFound(NO_CODEBOOK)
    return version


def questions(project: Project) -> list[Question]:
    return list(project.questions.filter(archived=False))


def get_question(project: Project, code: str | None, *, or_first: bool = False) -> Question:
    """The question with this code. It may be left out where there is only one."""
    if code and (question := project.questions.filter(code=code).first()):
        return question
    current = questions(project)
    if not current:
        raise NotFound(NO_CODEBOOK)
    codes = listed(question.code for question in current)
    if code:
        raise NotFound(f"There is no question {quoted(code)}. The questions are: {codes}.")
    if len(current) > 1 and not or_first:
        raise Refusal(f"The project has several questions, so choose a question: {codes}.")
    return current[0]


def category_codes(project: Project) -> dict[int, str]:
    return dict(Category.objects.filter(question__project=project).values_list("pk", "code"))


@dataclass(frozen=True)
class Scale:
    """The categories of a table, in the codebook's order."""

    categories: list[Category]

    @classmethod
    def of(cls, question: Question, used: Collection[int] = ()) -> Self:
        """The question's categories, with the archived ones among the `used` ids."""
        return cls([c for c in question.categories.all() if not c.archived or c.pk in used])

    @property
    def codes(self) -> list[str]:
        return [category.code for category in self.categories]

    def position(self, code: str) -> int:
        if code not in self.codes:
            raise NotFound(f"There is no category {quoted(code)}, only {listed(self.codes)}.")
        return self.codes.index(code)

    def positions(self, category_ids: "Integers") -> "Integers":
        """Each category's position on the scale, and -1 for the id 0, which stands for none."""
        import numpy as np

        ids = [category.pk for category in self.categories]
        position_of = np.full(max(ids) + 1, -1)
        position_of[ids] = np.arange(len(ids))
        return position_of[category_ids]
