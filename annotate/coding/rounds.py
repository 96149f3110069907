"""Opening and closing rounds, and keeping open ones in step with the corpus and the codebook."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate.base.errors import Conflict, Refusal
from annotate.base.staging import Progress, insert_in_chunks, no_progress, staging
from annotate.base.wording import checked_name, free_name, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.models import Version
from annotate.coding.models import Assignment, Round
from annotate.corpus import queries as corpus
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import Sample
from annotate.corpus.samples import draw_sample
from annotate.projects import audit
from annotate.projects.models import Project, User

MAX_CODERS_PER_UNIT = 100

State = Assignment.State


def open_round(
    *,
    project: Project,
    name: str,
    coders_per_unit: int,
    sample: Sample | None = None,
    size: int | None = None,
    frame: UnitFilter | None = None,
    seed: int | None = None,
    show: Sequence[str] = (),
    by: User | None,
    progress: Progress = no_progress,
) -> Round:
    """An open queue on `sample`, or else on a new sample: by default, every included unit."""
    name, frame = checked_name(name, of="round"), frame or UnitFilter()
    if not 1 <= coders_per_unit <= MAX_CODERS_PER_UNIT:
        raise Refusal(f"Choose from 1 to {MAX_CODERS_PER_UNIT} coders per unit.")
    if sample and (size is not None or seed is not None or frame.conditions):
        raise Refusal("Either use an earlier sample, or give a size, seed or filter: not both.")
    version, columns = codebook.require_version(project), corpus.columns(project)
    shown = [corpus.get_column(columns, column) for column in show]
    with staging(project.pk):
        require_unused_name(project, name)
        sample = sample or draw_sample(
            project=project,
            name=free_name(name, lambda taken: project.samples.filter(name=taken).exists()),
            size=size,
            frame=frame,
            seed=seed,
            by=by,
        )
        drawn = sample.frame.filter(drawn=True)
        needed = sample.size * coders_per_unit
        round = Round.objects.create(
            project=project,
            name=name,
            version=version,
            sample=sample,
            coders_per_unit=coders_per_unit,
            n_units=sample.size,
            n_assignments=needed,
            shown_columns={column.name: column.key for column in shown},
        )
        insert_in_chunks(
            Assignment,
            "round_id unit_id position slot",
            (
                (round.pk, unit, rank + 1, slot)
                for unit, rank in drawn.order_by("rank").values_list("unit_id", "rank")
                for slot in range(1, coders_per_unit + 1)
            ),
            total=needed,
            progress=progress,
        )
        excluded = corpus.units(project).filter(excluded=True).values_list("pk", flat=True)
        with transaction.atomic():
            round.publish()
            _withdraw(round, excluded)
            audit.record(project, by, "round.opened", name=name, coders_per_unit=coders_per_unit)
    round.refresh_from_db()
    return round


def require_unused_name(project: Project, name: str) -> None:
    if project.rounds.filter(name=name).exists():
        raise Conflict(f"There is already a round called {quoted(name)}.")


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
        if excluded:
            _withdraw(round, unit_ids)
            continue
        withdrawn = round.assignments.filter(unit__in=unit_ids, state=State.WITHDRAWN)
        restored = withdrawn.filter(coder=None).update(state=State.FREE)
        restored += withdrawn.update(state=State.HELD)
        if restored:
            change_need(round, restored)
            round.seats.update(cursor=0)


def follow_version(version: Version) -> list[Round]:
    """Show reworded questions in open rounds. Returns those that ask something else, and stay."""
    staying = []
    for round in version.project.rounds.filter(closed_at=None).select_related("version"):
        if version.codebook.asks_the_same_as(round.version.codebook):
            Round.objects.filter(pk=round.pk).update(version=version)
        else:
            staying.append(round)
    return staying


def change_need(round: Round, by: int) -> None:
    Round.objects.filter(pk=round.pk).update(n_assignments=F("n_assignments") + by)
    round.n_assignments += by


def _withdraw(round: Round, unit_ids: Iterable[int]) -> None:
    unfinished = round.assignments.filter(unit__in=unit_ids, state__in=[State.FREE, State.HELD])
    change_need(round, -unfinished.update(state=State.WITHDRAWN))
