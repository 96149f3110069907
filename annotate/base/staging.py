"""Bulk writes that are all or nothing, and that never keep a coder waiting.

SQLite has one writer at a time, so a long transaction would stall every save. Rows are therefore
written in short transactions, under a parent that stays invisible until one last write.
"""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.conf import settings
from django.db import models, transaction
from filelock import BaseFileLock, FileLock

from annotate.base import sql

M = TypeVar("M", bound=models.Model)
T = TypeVar("T")

# Called with the steps done and the steps in all. It may raise, to cancel the work.
Progress = Callable[[int, int], None]

ROWS_PER_CHUNK = 2000
_PAUSE_SHARE = 0.25  # of the time for which a chunk held the database


def no_progress(done: int, total: int) -> None:
    pass


class ReadyManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(ready=True)


class Staged(models.Model):
    """The parent of a bulk write. It belongs to a `project`."""

    ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[ReadyManager[Self]] = ReadyManager()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    def publish(self) -> None:
        self.ready = True
        self.save()

    def contents(self) -> Sequence[models.QuerySet[Any]]:
        """The rows written under this parent, in the order in which they can be deleted."""
        raise NotImplementedError

    def discard(self) -> None:
        for rows in self.contents():
            while ids := list(rows.order_by().values_list("pk", flat=True)[: sql.IDS_PER_QUERY]):
                with _turn():
                    table = rows.model._meta.db_table
                    sql.execute(f"DELETE FROM {table} WHERE id IN ({sql.places(ids)})", *ids)
        self.delete()


def named_lock(name: str) -> BaseFileLock:
    """A lock between processes, which the system releases when its holder dies."""
    folder = settings.HOME / "locks"
    folder.mkdir(exist_ok=True)
    return FileLock(folder / name, is_singleton=True)


@contextmanager
def staging(project_id: int) -> Iterator[None]:
    """One bulk write a project at a time. What is not published by the end is deleted.

    So is what a crash left behind: under the lock, nobody else can be writing it.
    """

    def sweep() -> None:
        # Later features first, since their rows point at those of earlier ones.
        for model in reversed(apps.get_models()):
            if issubclass(model, Staged):
                for parent in model.with_staged.filter(ready=False, **{"project": project_id}):
                    parent.discard()

    with named_lock(f"project-{project_id}"):
        sweep()
        try:
            yield
        finally:
            sweep()


def write_in_chunks(
    items: Iterable[T],
    write: Callable[[list[T]], object],
    *,
    total: int = 0,
    progress: Progress = no_progress,
    size: int = ROWS_PER_CHUNK,
) -> None:
    """Give each chunk its own transaction. A generator does its work between them."""
    done = 0
    for chunk in sql.chunks(items, size):
        with _turn():
            write(chunk)
        done += len(chunk)
        progress(done, total)


def insert_in_chunks(
    model: type[models.Model],
    fields: str,
    values: Iterable[Sequence[Any]],
    *,
    total: int = 0,
    progress: Progress = no_progress,
) -> None:
    write_in_chunks(
        values, lambda chunk: sql.insert(model, fields, chunk), total=total, progress=progress
    )


def part_of(progress: Progress, before: int, total: int) -> Progress:
    """Progress for one stage of a longer job."""
    return lambda done, _: progress(before + done, total)


def digest(content: Any) -> str:
    """Recognises an import that has been made before."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


@contextmanager
def _turn() -> Iterator[None]:
    started = time.monotonic()
    with transaction.atomic():
        yield
    # A writer that waits for SQLite polls, and gets in only if it finds the database idle.
    time.sleep((time.monotonic() - started) * _PAUSE_SHARE)
