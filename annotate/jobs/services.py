"""Starts, runs, cancels and resumes jobs.

A job is a function of a project, a user, a progress callback and JSON arguments that returns a
message. It is all or nothing, so a job that a crash interrupted is simply run again.
"""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.module_loading import import_string
from django_tasks import task

from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.staging import Progress
from annotate.jobs.models import Job
from annotate.projects.models import Member, Project

logger = logging.getLogger(__name__)

QUEUES = ("default", "slow")
MAX_ATTEMPTS = 3  # a job that itself kills the worker must not do so for ever
_SECONDS_BETWEEN_REPORTS = 0.2


class _Cancelled(Exception):
    pass


@transaction.atomic
def start(
    function: Callable[..., str],
    arguments: dict[str, Any],
    *,
    title: str,
    by: Member,
    next_page: str = "",
    retry_page: str = "",
    is_slow: bool = False,
) -> Job:
    job = Job.objects.create(
        project=by.project,
        started_by=by.user,
        title=title,
        function=f"{function.__module__}.{function.__name__}",
        arguments=arguments,
        next_page=next_page,
        retry_page=retry_page,
        is_slow=is_slow,
    )
    _enqueue(job)
    return job


def get_job(project: Project, pk: int) -> Job:
    job = project.jobs.filter(pk=pk).first()
    if job is None:
        raise NotFound("There is no such job.")
    return job


def cancel(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(cancel_requested=True)


@transaction.atomic
def resume(job: Job) -> None:
    """Run a job that was cancelled or has failed once more. It picks up what it has stored."""
    stopped = Job.objects.filter(pk=job.pk, status__in=[Job.Status.CANCELLED, Job.Status.FAILED])
    if not stopped.update(
        status=Job.Status.WAITING, cancel_requested=False, attempts=0, message=""
    ):
        raise Conflict("Only work that was cancelled or has failed can be resumed.")
    job.refresh_from_db()
    _enqueue(job)


@transaction.atomic
def resume_interrupted() -> None:
    """Call it when no worker is running: whatever is unfinished then needs to be queued again."""
    unfinished = Job.objects.filter(status__in=Job.UNFINISHED)
    message = "This work stopped three times, perhaps for lack of memory."
    unfinished.filter(attempts__gte=MAX_ATTEMPTS).update(status=Job.Status.FAILED, message=message)
    unfinished.update(status=Job.Status.WAITING)
    for job in unfinished:
        _enqueue(job)


def _enqueue(job: Job) -> None:
    run.using(queue_name=QUEUES[job.is_slow]).enqueue(job.pk)


@task
def run(job_id: int) -> None:
    this = Job.objects.filter(pk=job_id)
    waiting = this.filter(status=Job.Status.WAITING)
    if not waiting.update(status=Job.Status.RUNNING, attempts=F("attempts") + 1):
        return
    job, progress = this.get(), _reporter(job_id)
    try:
        progress(0, 1)
        message = import_string(job.function)(
            project=job.project, by=job.started_by, progress=progress, **job.arguments
        )
    except _Cancelled:
        this.update(status=Job.Status.CANCELLED, message="Cancelled. No result was stored.")
    except Refusal as refusal:
        this.update(status=Job.Status.FAILED, message=str(refusal))
    except Exception:
        logger.exception("Job %s failed", job_id)
        message = "An unexpected error stopped this work. The server's window has the details."
        this.update(status=Job.Status.FAILED, message=message)
    else:
        this.update(status=Job.Status.DONE, message=message, share_done=1)


def _reporter(job_id: int) -> Progress:
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            wanted = Job.objects.filter(pk=job_id, cancel_requested=False)
            if not wanted.update(share_done=done / max(total, 1)):
                raise _Cancelled

    return report
