"""Every kind of import behind one door, for a file on disk or one that was uploaded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from django.urls import reverse

from annotate.base.errors import NotFound
from annotate.base.staging import Progress
from annotate.base.wording import listed
from annotate.coding.importing import import_labels
from annotate.coding.importing_known import KnownOptions, import_known
from annotate.corpus.answer_rows import AnswerOptions
from annotate.corpus.importing import import_units
from annotate.corpus.planning import UnitOptions
from annotate.files import uploads
from annotate.files.reading import read_table
from annotate.gold.services import import_gold
from annotate.jobs import services as jobs
from annotate.jobs.models import Job
from annotate.methods.importing import import_predictions
from annotate.methods.prediction_sheets import PredictionOptions
from annotate.projects.models import Member, Project, User


@dataclass(frozen=True)
class Kind:
    name: str
    run: Callable[..., str]
    options: type[UnitOptions] | type[AnswerOptions] | type[KnownOptions]
    page: str  # that shows what was imported
    source_role: str | None = None


KINDS = {
    kind.name: kind
    for kind in (
        Kind("units", import_units, UnitOptions, "corpus"),
        Kind("labels", import_labels, AnswerOptions, "agreement", "coder"),
        Kind("gold", import_gold, AnswerOptions, "gold"),
        Kind("predictions", import_predictions, PredictionOptions, "methods", "method"),
        Kind("known", import_known, KnownOptions, "known"),
    )
}


def get_kind(name: str) -> Kind:
    if name not in KINDS:
        raise NotFound(f"These can be imported: {listed(KINDS)}.")
    return KINDS[name]


def import_file(
    *,
    project: Project,
    kind: str,
    path: Path,
    options: Mapping[str, Any],
    by: User | None,
    progress: Progress,
) -> str:
    """Of `options`, those are used that this kind has and that are not None."""
    chosen = get_kind(kind)
    given = {field.name: options.get(field.name) for field in fields(chosen.options)}
    table = read_table(path)
    outcome = chosen.run(
        project=project,
        table=table,
        options=chosen.options(**{name: v for name, v in given.items() if v is not None}),
        by=by,
        progress=progress,
    )
    return " ".join([outcome, *table.notes])


def start_import(
    by: Member, kind: Kind, upload: str, options: Mapping[str, Any], retry_page: str = ""
) -> Job:
    return jobs.start(
        import_upload,
        {"kind": kind.name, "upload": upload, "options": options},
        title=f"Importing {uploads.find(by.project_id, upload).name}",
        by=by,
        next_page=reverse(kind.page, args=[by.project.slug]),
        retry_page=retry_page,
    )


def import_upload(*, project: Project, upload: str, **arguments: Any) -> str:
    message = import_file(project=project, path=uploads.find(project.pk, upload), **arguments)
    uploads.discard(project.pk, upload)
    return message
