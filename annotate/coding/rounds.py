"""Opening and closing rounds, and keeping open ones in step with the corpus and the codebook."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.base import sql
from annotate.base.errors import Conflict, Refusal
from annotate.base.staging import Progress, no_progress, staging
from annotate.base.wording import checked_name, counted, free_name, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.models import Category, Version
from annotate.coding import known, planning, queries
from annotate.coding.models import Assignment, Round, Seat
from annotate.corpus import queries as corpus
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import Sample
from annotate.corpus.samples import draw_sample, pick_units, units_in_order
from annotate.projects import audit
from annotate.projects.models import Member, Project, User
from annotate.projects.queries import excluded_coders

MAX_CODERS_PER_UNIT = 100
EXTRA_EVERY = range(3, 1001)


@dataclass(frozen=True)
class Plan:
    """Who codes what. By default an open queue, with k coders on every unit in random order."""

    coders_per_unit: int
    balanced: bool = False
    coders: Sequence[str] = ()  # of a balanced plan; by default all of the project's
    reliability_units: int | None = None
    tie_break: bool = False
    by_document: bool = False
    new_only: bool = False  # leave out what earlier rounds on the sample have
    show: Sequence[str] = ()
    training: str = ""  # the round that coders must pass first
    checks: str = ""  # a set of known units
    check_every: int = 10
    retest_every: int = 0


def open_round(
    *,
    project: Project,
    name: str,
    sample: Sample | None = None,
    size: int | None = None,
    frame: UnitFilter | None = None,
    seed: int | None = None,
    recode: Category | None = None,
    by: User | None,
    progress: Progress = no_progress,
    **planned: Any,
) -> Round:
    """On `sample`, on the units that have the category `recode`, or else on a new random sample.

    The other arguments are the fields of a `Plan`.
    """
    plan, frame = Plan(**planned), frame or UnitFilter()
    draws = size is not None or seed is not None or bool(frame.conditions)
    if draws + bool(sample) + bool(recode) > 1:
        raise Refusal("Choose one: an earlier sample, a category to recode, or a new draw.")
    round = _planned_round(project, checked_name(name, of="round"), plan)
    coders = _coders(project, plan)
    with staging(project.pk):
        require_unused_name(project, round.name)
        new: dict[str, Any] = {
            "project": project,
            "name": free_name(round.name, lambda name: project.samples.filter(name=name).exists()),
            "by": by,
        }
        if recode:
            about = f"the units labelled {quoted(recode.name)}"
            sample = pick_units(unit_ids=units_labelled(recode), description=about, **new)
        round.sample = sample or draw_sample(size=size, frame=frame, seed=seed, **new)
        round.recodes = recode
        earlier = list(project.rounds.filter(sample=sample)) if plan.new_only else []
        at_random = _in_order(round, earlier, by_document=False)
        units = _in_order(round, earlier, by_document=True) if plan.by_document else at_random
        if not units:
            raise Refusal("Earlier rounds have every unit of this sample. Enlarge it first.")
        round.save()
        Seat.objects.bulk_create(Seat(round=round, coder=coder, share=0) for coder in coders)
        planning.lay_out(
            round, units, set(at_random[plan.reliability_units or len(units) :]), progress
        )
        excluded = corpus.units(project).filter(excluded=True).values_list("pk", flat=True)
        with transaction.atomic():
            round.publish()
            planning.withdraw(round, excluded)
            planned = asdict(plan) | {"check_every": round.check_every, "sample": round.sample.name}
            chosen = {key: value for key, value in planned.items() if value}
            audit.record(project, by, "round.opened", name=round.name, **chosen)
    return round


@transaction.atomic
def open_training(
    *,
    project: Project,
    name: str,
    units: str,
    size: int | None = None,
    pass_mark: int = 0,
    by: User | None,
) -> Round:
    """Every coder gets the same known units of the set `units`, each followed by its answer."""
    name, version = checked_name(name, of="round"), codebook.require_version(project)
    require_unused_name(project, name)
    usable = known.usable(project, units, version)
    if size is not None and not 1 <= size <= len(usable):
        raise Refusal(f"Choose from 1 to {counted(len(usable), 'training unit')}.")
    if not 0 <= pass_mark <= 100:
        raise Refusal("The pass mark is a percentage, from 0 to 100.")
    audit.record(project, by, "training.opened", name=name, units=units, pass_mark=pass_mark)
    return project.rounds.create(
        name=name,
        version=version,
        is_training=True,
        pass_mark=pass_mark,
        known_set=units,
        known_ids=usable[:size],
        n_units=len(usable[:size]),
        n_assignments=0,
        coders_per_unit=0,
        ready=True,
    )


def units_labelled(category: Category) -> list[int]:
    """The included units on which any coder's vote is this category, or one merged into it."""
    question = category.question
    parts = [category, *Category.objects.filter(merged_into=category)]
    labels = queries.counted_labels(question.project, for_gold=True)
    labels = labels.filter(round__in=question.project.rounds.all(), question=question)
    found = labels.filter(unit__excluded=False).values_list("unit", "category", "category_set")
    ids, codes = {part.pk for part in parts}, {part.code for part in parts}
    units = {unit for unit, one, several in found if one in ids or codes & set(several or ())}
    if not units:
        raise Refusal(f"No unit has the label {quoted(category.name)}, so there is none to recode.")
    return list(units)


def awaiting_recoding(project: Project) -> list[Category]:
    """Split categories for which no round has been opened."""
    recoded = set(project.rounds.values_list("recodes", flat=True))
    return [
        category for category in codebook.split_categories(project) if category.pk not in recoded
    ]


def require_unused_name(project: Project, name: str) -> None:
    if project.rounds.filter(name=name).exists():
        raise Conflict(f"There is already a round called {quoted(name)}.")


def require_valid_k(k: int) -> None:
    if not 1 <= k <= MAX_CODERS_PER_UNIT:
        raise Refusal(f"Choose from 1 to {MAX_CODERS_PER_UNIT} coders per unit.")


@transaction.atomic
def close_round(*, round: Round, by: User | None) -> None:
    """Stop handing out units. Work that coders already hold is still accepted."""
    round.closed_at = timezone.now()
    if not Round.objects.filter(pk=round.pk, closed_at=None).update(closed_at=round.closed_at):
        raise Conflict(f"The round {quoted(round.name)} is already closed.")
    audit.record(round.project, by, "round.closed", name=round.name)


def follow_exclusion(project: Project, unit_ids: Sequence[int], *, excluded: bool) -> None:
    """Open rounds stop handing out excluded units, and start again when they are restored."""
    for round in project.rounds.filter(closed_at=None):
        (planning.withdraw if excluded else planning.restore)(round, unit_ids)


def follow_sample(sample: Sample) -> list[Round]:
    """An enlarged sample's open rounds get its new units. Returns those rounds."""
    growing = list(sample.rounds.filter(closed_at=None))
    earlier = list(sample.rounds.all())
    new = [_in_order(round, earlier, by_document=round.by_document) for round in growing]
    for round, units in zip(growing, new, strict=True):
        planning.add_units(round, units)
    return growing


def follow_version(version: Version) -> list[Round]:
    """Show reworded questions in open rounds. Returns those that ask something else, and stay."""
    staying = []
    for round in version.project.rounds.filter(closed_at=None).select_related("version"):
        if version.codebook.asks_the_same_as(round.version.codebook):
            Round.objects.filter(pk=round.pk).update(version=version)
        else:
            staying.append(round)
    return staying


def _planned_round(project: Project, name: str, plan: Plan) -> Round:
    require_valid_k(plan.coders_per_unit)
    if plan.reliability_units is not None and plan.reliability_units < 1:
        raise Refusal("The reliability subset needs at least one unit.")
    for every in (plan.check_every if plan.checks else None, plan.retest_every or None):
        if every is not None and every not in EXTRA_EVERY:
            raise Refusal(f"A check or a retest comes once in {EXTRA_EVERY[0]} to 1,000 units.")
    version, columns = codebook.require_version(project), corpus.columns(project)
    shown = [corpus.get_column(columns, column) for column in plan.show]
    training = queries.get_round(project, plan.training) if plan.training else None
    if training and not training.is_training:
        raise Refusal(f"{quoted(training.name)} is not a training round.")
    return Round(
        project=project,
        name=name,
        version=version,
        shown_columns={column.name: column.key for column in shown},
        coders_per_unit=plan.coders_per_unit,
        reliability_units=plan.reliability_units,
        balanced=plan.balanced,
        by_document=plan.by_document,
        tie_break=plan.tie_break,
        training=training,
        known_set=plan.checks,
        known_ids=known.usable(project, plan.checks, version, hidden=True) if plan.checks else [],
        check_every=plan.check_every if plan.checks else 0,
        retest_every=plan.retest_every,
        n_units=0,
        n_assignments=0,
    )


def _coders(project: Project, plan: Plan) -> list[Member]:
    """Of a balanced plan. Unless they are named, those who failed its training are left out."""
    if not plan.balanced:
        if plan.coders:
            raise Refusal(
                "Coders are chosen for a balanced plan. An open queue is for all of them."
            )
        return []
    coders = [queries.get_active_coder(project, name) for name in dict.fromkeys(plan.coders)]
    coders = coders or queries.eligible_coders(project, plan.training)
    if len(coders) < plan.coders_per_unit:
        raise Refusal(
            f"A balanced plan with {counted(plan.coders_per_unit, 'coder')} per unit cannot be "
            f"made with {counted(len(coders), 'coder')}. Invite more, or choose an open queue."
        )
    return coders


def _in_order(round: Round, but_those_of: Any, *, by_document: bool) -> list[int]:
    """The sample's units, less those that these rounds have for any but an excluded coder."""
    assert round.sample is not None
    units = units_in_order(round.sample, by_document=by_document)
    planned = Assignment.objects.filter(round__in=but_those_of, slot__isnull=False)
    # Its own units stay its own, whoever coded them.
    void = Q(coder__in=excluded_coders(round.project)) & ~Q(round=round.pk or 0)
    [taken] = sql.integer_columns(planned.exclude(void), "unit_id")
    return list(units[~np.isin(units, taken)].tolist())
