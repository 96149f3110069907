from typing import Any

from django.db.models import Max

from annotate.base.errors import NotFound
from annotate.base.wording import free_name, listed, quoted
from annotate.codebook.models import Question
from annotate.jobs.models import Job
from annotate.methods.models import Run
from annotate.projects.models import Project


def current_runs(project: Project, question: Question | None = None) -> list[Run]:
    """Each method's newest run, in the order in which the methods were added."""
    runs = project.runs.filter(method__question=question) if question else project.runs.all()
    newest = (
        runs.filter(is_removed=False).values("method").annotate(newest=Max("pk")).values("newest")
    )
    return list(runs.filter(pk__in=newest).select_related("method__question").order_by("method"))


def find_run(question: Question, method_name: str) -> Run | None:
    runs = Run.objects.filter(method__question=question, method__name=method_name, is_removed=False)
    return runs.select_related("method").order_by("pk").last()


def get_run(question: Question, method_name: str) -> Run:
    run = find_run(question, method_name)
    if run is None:
        names = listed(run.method.name for run in current_runs(question.project, question))
        raise NotFound(
            f"There is no method {quoted(method_name)}. The methods are: {names or 'none'}."
        )
    return run


def unfinished_runs(project: Project) -> list[Job]:
    """The jobs that are under way, or that stopped and were not followed by a run."""
    jobs = project.jobs.filter(function__endswith=".run_method").order_by("pk")
    named = jobs.values_list("arguments__question", "arguments__name", "pk")
    newest = {(question, name): pk for question, name, pk in named}
    runs = project.runs.values_list("method__question__code", "method__name")
    stored = {(question, name): at for question, name, at in runs.annotate(Max("created_at"))}
    unfinished = jobs.filter(pk__in=newest.values()).exclude(status=Job.Status.DONE)
    return [
        job
        for job in unfinished
        if not job.finished
        or stored.get((job.arguments["question"], job.arguments["name"]), job.created_at)
        <= job.created_at
    ]


def unused_name(question: Question, wanted: str) -> str:
    taken = set(question.methods.exclude(runs=None).values_list("name", flat=True))
    return free_name(wanted, taken.__contains__, joiner="-")


def run_json(run: Run) -> dict[str, Any]:
    return {
        "name": run.method.name,
        "question": run.method.question.code,
        "kind": run.kind,
        "n_predictions": run.n_predictions,
        "n_answered": run.n_answered,
        "on": run.on or None,
        "settings": run.settings,
        "details": run.details,
        "seen_splits": run.seen_splits,
        "n_seen_units": len(run.seen_units),
    }
