from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from annotate.base import sql
from annotate.base.errors import NotFound
from annotate.base.wording import listed, quoted
from annotate.corpus.models import Batch, Document, Sample, Unit
from annotate.files.tables import folded
from annotate.projects.models import Project


@dataclass(frozen=True)
class Column:
    """A metadata column."""

    name: str
    key: str
    values: list[str] | None  # None where there are too many to choose from


def units(project: Project) -> QuerySet[Unit]:
    """All of the project's units, the excluded ones too, in the order of import."""
    staged = Batch.with_staged.filter(project=project, ready=False)
    return Unit.objects.filter(project=project).exclude(batch__in=staged).order_by("pk")


def unit_count(project: Project) -> int:
    return project.batches.aggregate(total=Sum("n_units"))["total"] or 0


def units_by_id(ids: Iterable[int]) -> dict[int, Unit]:
    return {
        unit.pk: unit for chunk in sql.chunks(ids) for unit in Unit.objects.filter(pk__in=chunk)
    }


def neighbours(unit: Unit) -> tuple[str, str]:
    """The texts before and after it in its document."""
    before, after = unit.position - 1, unit.position + 1
    near = Unit.objects.filter(document=unit.document_id, position__in=[before, after])
    texts = dict(near.values_list("position", "text"))
    return texts.get(before, ""), texts.get(after, "")


def get_unit(project: Project, key: str) -> Unit:
    unit = units(project).filter(key=key).first()
    if unit is None:
        raise NotFound(f"There is no unit {quoted(key)}.")
    return unit


def columns(project: Project) -> list[Column]:
    merged: dict[str, Column] = {}
    for described in project.batches.order_by("pk").values_list("columns", flat=True):
        for column in (Column(**fields) for fields in described):
            earlier = merged.get(column.key, column)
            values = None
            if earlier.values is not None and column.values is not None:
                values = sorted({*earlier.values, *column.values})
            merged[column.key] = Column(earlier.name, column.key, values)
    return list(merged.values())


def get_column(known: list[Column], name: str) -> Column:
    for same in (str, folded):
        for column in known:
            if same(column.name) == same(name):
                return column
    names = listed(column.name for column in known) or "none"
    raise NotFound(f"There is no metadata column {quoted(name)}. The columns are: {names}.")


def named_metadata(metadata: dict[str, str], known: list[Column]) -> dict[str, str]:
    return {column.name: metadata[column.key] for column in known if column.key in metadata}


def get_batch(project: Project, pk: int) -> Batch:
    batch = project.batches.filter(pk=pk).first()
    if batch is None:
        raise NotFound("There is no such import.")
    return batch


def get_sample(project: Project, name: str) -> Sample:
    sample = project.samples.filter(name=name).first()
    if sample is None:
        names = listed(project.samples.values_list("name", flat=True)) or "none"
        raise NotFound(f"There is no sample {quoted(name)}. The samples are: {names}.")
    return sample


def batch_json(batch: Batch) -> dict[str, Any]:
    return {
        "id": batch.pk,
        "file": batch.file_name,
        "split": batch.cut or None,
        "n_documents": batch.n_documents,
        "n_units": batch.n_units,
    }


def units_json(project: Project, units: Iterable[Unit]) -> list[dict[str, Any]]:
    known = columns(project)
    return [
        {
            "id": unit.key,
            "text": unit.text,
            "document": vars(unit)["document_key"],
            "position": unit.position,
            "n_words": unit.n_words,
            "excluded": unit.excluded,
            "metadata": named_metadata(unit.metadata, known),
        }
        for unit in units
    ]


def with_document_keys(units: QuerySet[Unit]) -> QuerySet[Unit]:
    """Without joining whole documents, whose texts may be long."""
    keys = Document.objects.filter(pk=OuterRef("document")).values("key")
    return units.annotate(document_key=Subquery(keys))


def sample_json(sample: Sample) -> dict[str, Any]:
    return {
        "name": sample.name,
        "size": sample.size,
        "seed": sample.seed,
        "frame": sample.frame_description,
        "frame_size": sample.frame_size,
        "design": sample.design,
        "stratified_by": sample.stratified_by or None,
        "strata": [
            {
                "name": s.name,
                "population": s.population,
                "drawn": s.n_drawn,
                "probability": s.probability,
            }
            for s in sample.strata.all()
        ],
    }
