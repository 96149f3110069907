from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from annotate.base.errors import NotFound
from annotate.codebook.models import Category, Question
from annotate.codebook.queries import Scale
from annotate.coding.models import Label
from annotate.coding.votes import VoteGrouper, Votes, votes_json
from annotate.gold.models import Decision, GoldLabel, Release, Rule
from annotate.projects.models import Project


def releases(project: Project, question: Question | None = None) -> QuerySet[Release]:
    newest_first = project.releases.order_by("-number")
    return newest_first.filter(questions=question) if question else newest_first


def get_release(
    project: Project, number: int | str | None = None, question: Question | None = None
) -> Release:
    """The release with this number, or else the newest, among those that cover the question."""
    for release in releases(project, question):
        if not number or str(release.number) == str(number):
            return release
    about = f" for the question “{question.code}”" if question else ""
    if number:
        raise NotFound(f"There is no gold release {number}{about}.")
    raise NotFound(f"There is no gold{about} yet. Freeze a release, or import one.")


@dataclass(frozen=True)
class Summary:
    question: Question
    by_decision: dict[Decision, int]
    by_category: list[tuple[Category, int]]

    @property
    def n_gold(self) -> int:
        return sum(n for _, n in self.by_category)

    @property
    def n_unresolved(self) -> int:
        return sum(self.by_decision.values()) - self.n_gold


def summary(release: Release, question: Question) -> Summary:
    decisions: Counter[str] = Counter()
    categories: Counter[int] = Counter()
    labels = release.labels.filter(question=question)
    for decision, category, n in labels.values_list("decision", "category").annotate(Count("pk")):
        decisions[decision] += n
        categories[category] += n
    return Summary(
        question,
        {decision: decisions[decision] for decision in Decision if decisions[decision]},
        [(c, categories[c.pk]) for c in Scale.of(question, categories).categories],
    )


@dataclass(frozen=True)
class UnresolvedUnit:
    label: GoldLabel
    votes: Votes

    def as_json(self) -> dict[str, Any]:
        return {
            "unit": self.label.unit.key,
            "text": self.label.unit.text,
            "question": self.label.question.code,
            "decision": self.label.decision,
            "votes": votes_json(self.votes),
        }


def unresolved(release: Release) -> QuerySet[GoldLabel]:
    labels = release.labels.filter(category=None).select_related("unit", "question")
    return labels.order_by("question_id", "unit_id")


def with_votes(release: Release, labels: Iterable[GoldLabel]) -> list[UnresolvedUnit]:
    group = VoteGrouper(release.project)
    return [UnresolvedUnit(label, group(label.votes)) for label in labels]


def votes_on(
    release: Release | None, question: Question, unit_ids: Sequence[int]
) -> dict[int, Votes]:
    """The votes behind a release. Without any, those of the closed rounds stand in."""
    cast: dict[int, dict[int, int]] = defaultdict(dict)
    if release is not None and release.rule != Rule.IMPORTED:
        gold = release.labels.filter(question=question, unit__in=unit_ids)
        cast.update((unit, dict(votes)) for unit, votes in gold.values_list("unit", "votes"))
    else:
        closed = set(question.project.rounds.exclude(closed_at=None).values_list("pk", flat=True))
        labels = Label.objects.filter(unit__in=unit_ids, question=question, for_gold=True)
        for round, unit, coder, category in labels.order_by("pk").values_list(
            "round", "unit", "coder", "category"
        ):
            if round in closed:
                cast[unit][coder] = category
    group = VoteGrouper(question.project)
    return {unit: group(cast[unit].items()) for unit in unit_ids}


def release_json(release: Release) -> dict[str, Any]:
    summaries = [summary(release, question) for question in release.questions.all()]
    return {
        "number": release.number,
        "rule": release.rule,
        "min_votes": release.min_votes,
        "rounds": [round.name for round in release.rounds.all()],
        "codebook_version": release.version.number,
        "questions": {
            found.question.code: {
                "n_gold": found.n_gold,
                "n_unresolved": found.n_unresolved,
                "decisions": {decision.value: n for decision, n in found.by_decision.items()},
                "categories": {category.code: n for category, n in found.by_category},
            }
            for found in summaries
        },
    }
