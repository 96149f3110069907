from collections.abc import Sequence

from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce

from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import listed, quoted
from annotate.coding import marking
from annotate.coding.models import Label, Round
from annotate.projects import access
from annotate.projects.models import Member, Project
from annotate.projects.queries import excluded_coders, get_teammate

NO_ROUNDS = "The project has no rounds yet. Open one, or import labels."


def rounds(project: Project) -> QuerySet[Round]:
    """Newest first, each with `n_done`."""
    found = project.rounds.annotate(n_done=Coalesce(Sum("seats__n_done"), 0))
    return found.defer("known_ids").order_by("-pk")


def labelling_rounds(project: Project) -> QuerySet[Round]:
    return rounds(project).filter(is_training=False)


def get_round(project: Project, name: str) -> Round:
    return _named(rounds(project), name)


def rounds_for(coder: Member) -> QuerySet[Round]:
    """A crowd worker knows only of those that their link leads into."""
    every = rounds(coder.project)
    return every.filter(pk__in=coder.seats.values("round")) if coder.is_crowd else every


def get_round_for(coder: Member, name: str) -> Round:
    return _named(rounds_for(coder), name)


def get_rounds(project: Project, names: Sequence[str], *, or_newest: bool = False) -> list[Round]:
    """The named rounds of labels, oldest first. Rounds are never pooled unasked."""
    if names:
        named = sorted({get_round(project, name) for name in names}, key=lambda round: round.pk)
        if training := [round.name for round in named if round.is_training]:
            raise Refusal(f"{quoted(training[0])} is a training round, which makes no labels.")
        return named
    every = list(labelling_rounds(project))
    if not every:
        raise NotFound(NO_ROUNDS)
    if len(every) > 1 and not or_newest:
        known = listed(round.name for round in every)
        raise Refusal(f"The project has several rounds, so choose one or more of them: {known}.")
    return every[:1]


def named_or_all_rounds(project: Project, names: Sequence[str]) -> list[Round]:
    named = {get_round(project, name) for name in names} or project.rounds.all()
    return sorted(named, key=lambda round: round.pk)


def counted_labels(
    project: Project, *, for_gold: bool, with_excluded: bool = False
) -> QuerySet[Label]:
    """The one place that says which labels count. Narrow it to some of the project's rounds."""
    labels = Label.objects.filter(**{"for_gold" if for_gold else "for_reliability": True})
    excluded = [] if with_excluded else excluded_coders(project)
    return labels.exclude(coder__in=excluded) if excluded else labels


def coders(project: Project) -> QuerySet[Member]:
    """Those who are expected to code. A lead may, too."""
    active = project.members.filter(is_crowd=False, archived_at=None, exclusion="")
    return active.filter(is_coder=True).order_by("name")


def coder_names(project: Project) -> list[str]:
    return list(coders(project).values_list("name", flat=True))


def eligible_coders(project: Project, training: str) -> list[Member]:
    """All but those who have failed that training."""
    marks = marking.marks(get_round(project, training)) if training else {}
    return [c for c in coders(project) if not (c.pk in marks and marks[c.pk].has_failed)]


def get_active_coder(project: Project, name: str) -> Member:
    coder = get_teammate(project, name)
    if coder.exclusion or not access.has(coder, access.Right.CODE):
        raise Refusal(f"{name} is {'excluded' if coder.exclusion else 'not a coder'}.")
    return coder


def _named(among: QuerySet[Round], name: str) -> Round:
    round = among.filter(name=name).first()
    if round is None:
        names = listed(among.values_list("name", flat=True)) or "none"
        raise NotFound(f"There is no round called {quoted(name)}. The rounds are: {names}.")
    return round
