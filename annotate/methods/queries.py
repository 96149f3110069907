from typing import Any

from django.db.models import Max

from annotate.base.errors import NotFound
from annotate.base.wording import listed, quoted
from annotate.codebook.models import Question
from annotate.methods.models import Run
from annotate.projects.models import Project


def current_runs(project: Project, question: Question | None = None) -> list[Run]:
    """Each method's newest run, in the order in which the methods were added."""
    runs = project.runs.filter(method__question=question) if question else project.runs.all()
    newest = runs.values("method").annotate(newest=Max("pk")).values("newest")
    return list(runs.filter(pk__in=newest).select_related("method__question").order_by("method"))


def find_run(question: Question, method_name: str) -> Run | None:
    runs = Run.objects.filter(method__question=question, method__name=method_name)
    return runs.select_related("method").order_by("pk").last()


def get_run(question: Question, method_name: str) -> Run:
    run = find_run(question, method_name)
    if run is None:
        names = listed(run.method.name for run in current_runs(question.project, question))
        raise NotFound(
            f"There is no method {quoted(method_name)}. The methods are: {names or 'none'}."
        )
    return run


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
