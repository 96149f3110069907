from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import QuerySet

from annotate.agreement.variants import FRESH_SAMPLE
from annotate.base.errors import NotFound
from annotate.base.wording import counted, listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.coding.models import Round
from annotate.coding.queries import counted_labels
from annotate.coding.votes import Votes, grouped, votes_json
from annotate.gold.models import UNRESOLVED, GoldLabel, Release, Rule
from annotate.projects.models import Project
from annotate.projects.queries import member_names

THIN = 20  # with fewer units in a category, recall has a margin of 20 points and more


def releases(project: Project, question: Question | None = None) -> QuerySet[Release]:
    newest_first = project.releases.defer("report").order_by("-number")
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


def warnings(about: dict[str, Any]) -> list[str]:
    """For one question of a release's report."""
    found = [f"{change} {FRESH_SAMPLE}" for change in about.get("changes", [])]
    if (model := about.get("dawid_skene")) and not model["converged"]:
        found.append(f"Dawid-Skene did not converge in {model['iterations']} iterations.")
    if archived := [quoted(name) for name in about["archived"]]:
        found.append(
            f"Some labels are {listed(archived)}, which the codebook no longer has. Recode those "
            "units, and pool that round with these."
        )
    return found


def thin_warning(about: dict[str, Any]) -> str:
    counts, names = about["categories_by_split"], about["names"]
    thin = [quoted(names[code]) for code, n in counts.items() if n["test"] < THIN]
    if not thin and about["n_by_split"]["test"] >= THIN:
        return ""
    return (
        f"The test split has fewer than {THIN} units{f' of {listed(thin)}' if thin else ''}, so a "
        "method's figures there will be uncertain. A split takes whole documents: code units from "
        "more of them, in a stratified sample if a category is rare."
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


def unresolved(release: Release, question: str | None = None) -> QuerySet[GoldLabel]:
    labels = release.labels.filter(decision__in=UNRESOLVED).select_related("unit", "question")
    labels = labels.filter(question__code=question) if question else labels
    return labels.order_by("question_id", "unit_id")


def with_votes(release: Release, labels: Iterable[GoldLabel]) -> list[UnresolvedUnit]:
    names, domain = member_names(release.project), cache(Domain)
    return [UnresolvedUnit(g, grouped(domain(g.question), g.votes, names)) for g in labels]


def rounds_revealed_by(release: Release) -> list[Round]:
    """Its own, and the open rounds that ask about its units."""
    units = release.labels.values("unit")
    coding = release.project.rounds.filter(closed_at=None, is_training=False)
    asking = [round for round in coding if round.assignments.filter(unit__in=units).exists()]
    return list(dict.fromkeys([*release.rounds.all(), *asking]))


def outdated_gold(release: Release, domain: Domain) -> str:
    """A warning, if it has categories that the codebook has since dropped or split."""
    current = codebook.current_spec(domain.question).by_code
    gone = [c.pk for code, c in domain.by_code.items() if domain.merged(code) not in current]
    if not (n := release.labels.filter(category__in=gone).count()):
        return ""
    return (
        f"The codebook no longer has the category of {counted(n, 'gold label')}. A method that "
        "runs now cannot learn or give it. Recode those units, and freeze a new release."
    )


def votes_on(
    release: Release | None, question: Question, unit_ids: Sequence[int]
) -> dict[int, Votes]:
    """The votes behind a release. Without any, those of the closed rounds stand in."""
    cast: dict[int, dict[int, Any]] = defaultdict(dict)
    project, domain = question.project, Domain(question)
    if release is not None and release.rule != Rule.IMPORTED:
        gold = release.labels.filter(question=question, unit__in=unit_ids)
        cast.update((unit, dict(votes)) for unit, votes in gold.values_list("unit", "votes"))
    else:
        closed = set(project.rounds.exclude(closed_at=None).values_list("pk", flat=True))
        labels = counted_labels(project, for_gold=True)
        given = labels.filter(unit__in=unit_ids, question=question).order_by("pk")
        for round, unit, coder, answer in given.values_list(
            "round", "unit", "coder", domain.column
        ):
            if round in closed:
                cast[unit][coder] = domain.merged(domain.value(answer))
    names = member_names(project)
    return {unit: grouped(domain, cast[unit].items(), names) for unit in unit_ids}


def release_json(release: Release) -> dict[str, Any]:
    return {
        "number": release.number,
        "hash": release.content_hash,
        "rule": release.rule,
        "min_votes": release.min_votes,
        "rounds": [round.name for round in release.rounds.all()],
        "codebook_version": release.version.number,
        "questions": {
            code: {
                key: value
                for key, value in about.items()
                if key not in ("changes", "archived", "names")
            }
            | {"warnings": list(filter(None, [*warnings(about), thin_warning(about)]))}
            for code, about in release.report.items()
        },
    }
