"""Adds a file's units to a project."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db import transaction

import scoring
from annotate.base import sql
from annotate.base.errors import Refusal
from annotate.base.staging import Progress, insert_in_chunks, no_progress, part_of, staging
from annotate.base.wording import counted, listed, quoted
from annotate.corpus import queries
from annotate.corpus.models import Batch, Document, Split, Unit
from annotate.corpus.planning import Plan, PlannedDocument, UnitOptions, plan_units
from annotate.files.tables import Table, folded
from annotate.projects import audit
from annotate.projects.models import Project, User

MAX_UNITS = 5_000_000
MAX_LISTED_VALUES = 60  # a column with more is filtered by typing, not by choosing

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def import_units(
    *,
    project: Project,
    table: Table,
    options: UnitOptions,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    """Add what is new, skip what is already there, and say what became of every row."""
    plan = plan_units(table, options)
    with staging(project.pk):
        _require_same_cut(project, plan.options.split)
        columns = _columns_for(project, plan)
        keys = {name: column.key for name, column in columns.items()}
        new = _not_yet_imported(project, plan.documents, table, keys)
        n_units = sum(len(document.units) for document in new)
        if n_units + queries.unit_count(project) > MAX_UNITS:
            raise Refusal(f"A project holds at most {MAX_UNITS:,} units.")
        if new:
            batch = Batch.objects.create(
                project=project,
                file_name=table.name,
                cut=plan.options.split,
                n_documents=len(new),
                n_units=n_units,
                columns=[_described(column, name, new) for name, column in columns.items()],
            )
            _write(batch, new, keys, progress)
            with transaction.atomic():
                batch.publish()
                audit.record(project, by, "units.imported", file=table.name, units=n_units)
    return _report(plan, table, len(new), n_units)


def _require_same_cut(project: Project, cut: str) -> None:
    other = project.batches.exclude(cut__in=["", cut]).first()
    if cut and other:
        raise Refusal(
            f"This project's speeches are split into {other.cut}, and a project has one kind of "
            "unit. To change it, first remove the earlier import on the corpus page."
        )


def _columns_for(project: Project, plan: Plan) -> dict[str, queries.Column]:
    """The project's column for each of the file's; "Party" continues "party"."""
    known = queries.columns(project)
    unused = {folded(column.name): column for column in known}
    last = max((int(column.key[1:]) for column in known), default=0)
    return {
        name: unused.pop(folded(name), queries.Column(name, f"c{last + number}", None))
        for number, name in enumerate(plan.columns, start=1)
    }


def _described(column: queries.Column, name: str, documents: list[PlannedDocument]) -> Any:
    values = {unit.metadata.get(name) for document in documents for unit in document.units}
    few = len(values) <= MAX_LISTED_VALUES and all(len(value or "") <= 100 for value in values)
    return vars(replace(column, values=sorted(filter(None, values)) if few else None))


def _not_yet_imported(
    project: Project, documents: list[PlannedDocument], table: Table, keys: dict[str, str]
) -> list[PlannedDocument]:
    if not project.batches.exists():
        return documents
    new, problems = [], []
    for chunk in sql.chunks(documents):
        stored_documents = set(
            Document.objects.filter(project=project, key__in=[d.key for d in chunk]).values_list(
                "key", flat=True
            )
        )
        stored = {
            key: (text, metadata)
            for part in sql.chunks(unit.key for document in chunk for unit in document.units)
            for key, text, metadata in Unit.objects.filter(
                project=project, key__in=part
            ).values_list("key", "text", "metadata")
        }
        for document in chunk:
            if document.key not in stored_documents and not any(
                unit.key in stored for unit in document.units
            ):
                new.append(document)
            elif problem := _difference(document, stored, table, keys):
                problems.append(problem)
    table.refuse_if_any(problems)
    return new


def _difference(
    document: PlannedDocument, stored: dict[str, Any], table: Table, keys: dict[str, str]
) -> str | None:
    for unit in document.units:
        row = f"row {table.row_numbers[unit.row]}"
        if unit.key not in stored:
            return f"{row}: the project already has {quoted(document.key)}, cut into other units"
        text, metadata = stored[unit.key]
        if text != unit.text:
            return f"{row}: the project already has {quoted(unit.key)}, with another text"
        for name, value in unit.metadata.items():
            if metadata.get(keys[name]) != value:
                return (
                    f"{table.where(unit.row, name)}: the project already has {quoted(unit.key)}, "
                    "without this value"
                )
    return None


def _write(
    batch: Batch, documents: list[PlannedDocument], keys: dict[str, str], progress: Progress
) -> None:
    project, steps = batch.project, batch.n_documents + batch.n_units
    shares = dict(zip(Split.values, project.split_shares, strict=True))

    def stored(metadata: dict[str, str]) -> str:
        return _to_json({keys[name]: value for name, value in metadata.items()})

    shared = [stored(document.metadata) for document in documents]

    def document_rows() -> Iterator[tuple[Any, ...]]:
        for document, metadata in zip(documents, shared, strict=True):
            split = scoring.document_split(document.key, shares, seed=project.split_seed)
            yield project.pk, batch.pk, document.key, split, metadata, document.text

    def unit_rows() -> Iterator[tuple[Any, ...]]:
        ids = list(batch.documents.order_by("pk").values_list("pk", flat=True))
        for document_id, document, metadata in zip(ids, documents, shared, strict=True):
            for unit in document.units:
                own = metadata if unit.metadata is document.metadata else stored(unit.metadata)
                place = (project.pk, batch.pk, document_id, unit.position, unit.key)
                yield *place, len(unit.text.split()), own, unit.text

    insert_in_chunks(
        Document,
        "project_id batch_id key split metadata text",
        document_rows(),
        progress=part_of(progress, 0, steps),
    )
    insert_in_chunks(
        Unit,
        "project_id batch_id document_id position key n_words metadata text",
        unit_rows(),
        progress=part_of(progress, batch.n_documents, steps),
    )


def _report(plan: Plan, table: Table, n_documents: int, n_units: int) -> str:
    options = plan.options
    added = counted(n_units, "unit")
    if n_documents != n_units:
        added += f" in {counted(n_documents, 'document')}"
    ids = f"ids from {quoted(options.id)}" if options.id else "ids numbered by row"
    parts = [
        f"Imported {added} from {table.name}, with text from {quoted(options.text)} and {ids}."
    ]
    if known := sum(len(document.units) for document in plan.documents) - n_units:
        parts.append(f"Skipped {counted(known, 'unit')} that the project already has.")
    if plan.empty_rows:
        rows = counted(len(plan.empty_rows), "row")
        parts.append(f"Skipped {rows} without text: {listed(plan.empty_rows)}.")
    return " ".join(parts)
