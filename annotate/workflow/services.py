"""Changes to the codebook and the corpus that later features must follow."""

from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.db.models import Count

from annotate.base import sql
from annotate.base.errors import Conflict
from annotate.base.staging import staging, write_in_chunks
from annotate.base.wording import counted, listed, quoted
from annotate.codebook.services import save_codebook
from annotate.codebook.spec import Codebook, storage
from annotate.coding import rounds, steering
from annotate.coding.models import KnownUnit, Round, Submission
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import Batch, FrameUnit, Sample, Unit
from annotate.gold.models import GoldLabel
from annotate.methods.models import Prediction, Run
from annotate.projects import audit
from annotate.projects.models import Member, Project, User
from annotate.projects.services import create_project, remove_member, set_roles


@transaction.atomic
def start_project(
    *, slug: str = "", title: str = "", codebook: Codebook | None, by: User | None
) -> Project:
    project = create_project(slug=slug, title=title, by=by)
    if codebook is not None:
        save_codebook(project=project, codebook=codebook, by=by)
    return project


@transaction.atomic
def revise_codebook(*, project: Project, codebook: Codebook, by: User | None) -> str:
    _require_same_storage(project, codebook)
    version = save_codebook(project=project, codebook=codebook, by=by)
    message = f"The codebook is saved as version {version.number}."
    if staying := rounds.follow_version(version):
        names = listed(quoted(round.name) for round in staying)
        message += (
            f" Its questions or categories differ from those of the open round {names}, which "
            "keeps its own version. Open a new round to code with this one."
        )
    return message


def _require_same_storage(project: Project, codebook: Codebook) -> None:
    """A question whose answers are categories cannot become one whose answers are numbers."""
    for question in project.questions.filter(code__in=codebook.by_code):
        new_type = codebook.by_code[question.code].type
        if storage(new_type) == storage(question.type):
            continue
        is_asked = any(question.code in round.version.ids for round in project.rounds.all())
        if is_asked or question.releases.exists() or question.methods.exists():
            raise Conflict(
                f"The question {quoted(question.code)} is in use with the type {question.type}, so "
                f"it cannot become {new_type}. Add a question with another code."
            )


def change_team(*, member: Member, roles: Collection[str] | None, by: User | None) -> None:
    """Set someone's roles or, with None, remove them. Work that they can no longer do goes on."""
    if roles is None:
        remove_member(member=member, by=by)
    else:
        set_roles(member=member, roles=roles, by=by)
    steering.follow_team(member.project)


def set_excluded(*, project: Project, chosen: UnitFilter, excluded: bool, by: User | None) -> str:
    """Excluded units are neither sampled nor handed out. Labels that they have are kept."""

    def write(ids: list[int]) -> None:
        Unit.objects.filter(pk__in=ids).update(excluded=excluded)
        rounds.follow_exclusion(project, ids, excluded=excluded)

    with staging(project.pk):
        changing = replace(chosen, status="included" if excluded else "excluded").units(project)
        ids = list(changing.values_list("pk", flat=True))
        write_in_chunks(ids, write, size=sql.IDS_PER_QUERY)
        action = "excluded" if excluded else "restored"
        audit.record(project, by, f"units.{action}", chosen=str(chosen), units=len(ids))
    return f"{action.capitalize()} {counted(len(ids), 'unit')}."


def remove_import(*, batch: Batch, by: User | None) -> str:
    """Delete an import's units, with the predictions, samples and unused rounds made on them."""
    project = batch.project
    # Whatever is no longer ready is deleted at the end of staging.
    with staging(project.pk):
        drawn_from = FrameUnit.objects.filter(unit__batch=batch).values("sample").distinct()
        samples = list(project.samples.filter(pk__in=drawn_from))
        its_rounds = project.rounds.filter(sample__in=samples)
        with transaction.atomic():
            _require_unlabelled(batch, list(its_rounds))
            its_rounds.update(ready=False)
            Sample.objects.filter(pk__in=[sample.pk for sample in samples]).update(ready=False)
            Batch.objects.filter(pk=batch.pk).update(ready=False)
            _forget_predictions(batch)
            audit.record(project, by, "import.removed", file=batch.file_name, units=batch.n_units)
    return f"Removed the {counted(batch.n_units, 'unit')} of {batch.file_name}."


def _require_unlabelled(batch: Batch, its_rounds: list[Round]) -> None:
    refused = f"{batch.file_name} cannot be removed"
    instead = "You can exclude its units instead."
    if Submission.objects.filter(assignment__unit__batch=batch).exists():
        raise Conflict(f"{refused}: its units have labels. {instead}")
    if GoldLabel.objects.filter(unit__batch=batch).exists():
        raise Conflict(f"{refused}: its units are in a gold release. {instead}")
    if KnownUnit.objects.filter(unit__batch=batch).exists():
        raise Conflict(f"{refused}: its units have known answers. {instead}")
    for round in its_rounds:
        name = quoted(round.name)
        if round.labels.exists() or round.releases.exists() or round.completion_code:
            raise Conflict(f"{refused}: the coded round {name} was sampled from it. {instead}")
        if round.is_open and round.seats.exists():
            raise Conflict(f"{refused} while coders may be at work. Close the round {name} first.")


def _forget_predictions(batch: Batch) -> None:
    predictions = Prediction.objects.filter(unit__batch=batch)
    lost = predictions.values_list("run").annotate(all=Count("pk"), answered=Count("category"))
    for run_id, n, n_answered in lost:
        run = Run.objects.get(pk=run_id)
        run.n_predictions -= n
        run.n_answered -= n_answered
        run.ready = run.n_predictions > 0
        run.save()
    predictions.delete()
