"""Runs a method of any kind, and stores the run."""

from collections import Counter
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from annotate.base.api import as_sentence
from annotate.base.errors import Conflict, Refusal
from annotate.base.staging import Progress, no_progress
from annotate.base.wording import counted, listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.models import Question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.jobs import services as jobs
from annotate.jobs.models import Job
from annotate.methods import exposure, queries
from annotate.methods.kind import Settings
from annotate.methods.kinds import get_kind
from annotate.methods.models import Prediction, Run
from annotate.methods.runs import NewRun, PredictionRow, checked_method_name, store_runs
from annotate.methods.task import CORPUS, Task
from annotate.projects.models import Member, Project, User


def checked_settings(kind: str, question: Question, given: Mapping[str, Any]) -> Settings:
    """With the defaults for what is not given."""
    chosen = get_kind(kind)
    if reason := chosen.unavailable():
        raise Refusal(reason)
    blank = chosen.Form(None, question)
    if unknown := given.keys() - blank.fields.keys():
        raise Refusal(f"There is no setting {listed(unknown)}, only {listed(blank.fields, 30)}.")
    defaults = {name: blank[name].initial for name in blank.fields}
    form = chosen.Form(defaults | dict(given), question)
    if not form.is_valid():
        raise Refusal(as_sentence(form.errors).removeprefix("__all__: "))
    return form.cleaned_data


def run_method(
    *,
    project: Project,
    kind: str,
    name: str,
    question: str | None = None,
    on: str = CORPUS,
    settings: Mapping[str, Any],
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    asked = codebook.get_question(project, question, ONE_CATEGORY)
    name, checked = _free_name(asked, name, kind), checked_settings(kind, asked, settings)
    task = Task(asked, on, progress)
    total = task.units.count()
    if not total:
        raise Refusal("There are no units to run it on. Import the corpus, or restore some.")
    method = get_kind(kind)(task, checked)
    rows: list[PredictionRow] = []
    for units in task.texts(method.units_at_once):
        for row in method.predict(units):
            rows.append(row)
            if method.is_slow or not len(rows) % 1000:
                progress(len(rows), total)
    details = {
        "intercoder": version("intercoder"),
        "codebook_version": codebook.require_version(project).number,
        "gold_release": task.learnt_from and task.learnt_from.number,
        **method.details(),
    }
    last = queries.find_run(asked, name)
    run = NewRun(
        question=asked,
        name=name,
        kind=kind,
        settings=checked,
        rows=sorted(rows),
        is_revision=last is None or method.differ(last.settings, checked),
        on=on,
        details=details,
        seen_splits=task.seen_splits,
        shown_texts=task.shown_texts,
    )
    store_runs(project, [run], by, lambda done, _: progress(total, total))
    failures = Counter(row.status for row in rows if row.status != Prediction.Status.OK)
    without = f" Without an answer: {listed(f'{n:,} {why}' for why, n in failures.items())}."
    return f"Ran {quoted(name)} on {counted(total, 'unit')}.{without if failures else ''}"


def start_run(
    *,
    kind: str,
    name: str,
    question: Question,
    on: str,
    settings: Mapping[str, Any],
    by: Member,
    retry_page: str = "",
    edited: Run | None = None,
) -> Job:
    """As a job. What can be refused without doing the work is refused here."""
    name, checked = _free_name(question, name, kind), checked_settings(kind, question, settings)
    Task(question, on).units.exists()
    if edited and edited.method.name != name:
        exposure.pass_on(edited, name, is_revision=get_kind(kind).differ(edited.settings, checked))
    query = urlencode({"question": question.code, "method": name})
    return jobs.start(
        run_method,
        {"kind": kind, "name": name, "question": question.code, "on": on, "settings": checked},
        title=f"Running {quoted(name)}",
        by=by,
        next_page=f"{reverse('run', args=[by.project.slug])}?{query}",
        retry_page=retry_page,
        is_slow=get_kind(kind).is_slow,
    )


def _free_name(question: Question, name: str, kind: str) -> str:
    name = checked_method_name(name)
    if (last := queries.find_run(question, name)) and last.kind != kind:
        raise Conflict(f"{quoted(name)} is a method of another kind. Choose another name.")
    return name
