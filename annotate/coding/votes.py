"""Who chose which category on a unit, as every listing shows it."""

from collections import defaultdict
from collections.abc import Iterable

from annotate.codebook.models import Category
from annotate.projects.models import Project
from annotate.projects.queries import member_names

Votes = list[tuple[Category, list[str]]]  # in the codebook's order, each with its coders' names


class VoteGrouper:
    def __init__(self, project: Project) -> None:
        self._names = member_names(project)
        self._categories = Category.objects.filter(question__project=project).in_bulk()

    def __call__(self, cast: Iterable[tuple[int, int]]) -> Votes:
        """From (member id, category id) pairs."""
        coders = defaultdict(list)
        for coder, category in cast:
            coders[self._categories[category]].append(self._names[coder])
        return [(c, sorted(coders[c])) for c in sorted(coders, key=lambda c: c.position)]


def votes_json(votes: Votes) -> dict[str, str]:
    return {coder: category.code for category, coders in votes for coder in coders}
