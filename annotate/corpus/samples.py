"""Draws samples, and enlarges them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

import numpy as np
from django.db import transaction
from django.db.models import F

import scoring
from annotate.base import sql
from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.staging import insert_in_chunks, staging
from annotate.base.wording import checked_name, counted, listed, quoted
from annotate.corpus import queries
from annotate.corpus.filters import UnitFilter, metadata_value
from annotate.corpus.models import Design, FrameUnit, Sample, Stratum
from annotate.projects import audit
from annotate.projects.models import Project, User
from scoring.arrays import Integers

MAX_SEED = 2**32 - 1
MAX_STRATA = 500


@dataclass(frozen=True)
class Strata:
    by: str
    of_unit: Mapping[int, str]
    otherwise: str  # the stratum of the units that have no value
    equal: bool = False

    @classmethod
    def by_column(cls, project: Project, name: str, *, equal: bool) -> Self:
        column = queries.get_column(queries.columns(project), name)
        found = queries.units(project).values_list("pk", metadata_value(column.key))
        return cls(column.name, dict(found), "(empty)", equal)


def next_seed(project: Project) -> int:
    """Fixed, yet different for each sample: one seed would draw the same units again."""
    used = set(project.samples.values_list("seed", flat=True))
    return next(seed for seed in count(project.samples.count() + 1) if seed not in used)


def draw_sample(
    *,
    project: Project,
    name: str,
    size: int | None,
    frame: UnitFilter,
    seed: int | None = None,
    strata: Strata | None = None,
    documents: bool = False,
    by: User | None,
) -> Sample:
    """From the frame's included units; without a size, all. With `documents`, it counts those."""
    if strata and documents:
        raise Refusal("A sample is either stratified or of whole documents.")
    design = Design.STRATIFIED if strata else Design.DOCUMENTS if documents else Design.SIMPLE
    with staging(project.pk):
        units = replace(frame, status="included").units(project)
        ids, document_ids = sql.integer_columns(units, "id", "document_id")
        if not len(ids):
            raise Refusal(
                "No unit fits the filter." if frame.conditions else "The corpus is empty."
            )
        order = np.argsort(ids)
        sample = _start(project, name, seed, Design.HAND_PICKED if frame.ids else design, len(ids))
        sample.frame_description = str(frame)
        return _draw(
            sample, ids[order], document_ids[order] if documents else None, strata, size, by
        )


def pick_units(
    *, project: Project, name: str, unit_ids: Sequence[int], description: str, by: User | None
) -> Sample:
    """Units chosen for what they are. They have no inclusion probability."""
    with staging(project.pk):
        sample = _start(project, name, None, Design.HAND_PICKED, len(unit_ids))
        sample.frame_description = description
        return _draw(sample, np.array(sorted(unit_ids)), None, None, None, by)


@transaction.atomic
def enlarge_sample(*, sample: Sample, more: int, stratum: str = "", by: User | None) -> None:
    """Go on in the seeded order, in one stratum or in all. `more` counts what the sample draws."""
    strata = [s for s in sample.strata.all() if stratum in ("", s.name)]
    if not strata:
        names = listed(sample.strata.values_list("name", flat=True))
        raise NotFound(f"There is no stratum {quoted(stratum)}. The strata are: {names}.")
    room = sum(s.population - s.n_drawn for s in strata)
    if not 1 <= more <= room:
        noun = "document" if sample.design == Design.DOCUMENTS else "unit"
        raise Refusal(f"Add 1 to {counted(room, noun)}." if room else "All of it is drawn already.")
    already = [s.n_drawn for s in strata]
    sizes = scoring.allocate(
        [s.population for s in strata],
        sum(already) + more,
        equal=sample.equal_strata,
        already=already,
    )
    for each, n_drawn in zip(strata, sizes, strict=True):
        each.n_drawn = n_drawn
    Stratum.objects.bulk_update(strata, ["n_drawn"])
    sample.size = sample.drawn.count() if sample.design == Design.DOCUMENTS else sample.size + more
    sample.save()
    audit.record(
        sample.project, by, "sample.enlarged", name=sample.name, more=more, stratum=stratum
    )


def units_in_order(sample: Sample, *, by_document: bool) -> Integers:
    """The drawn units in a seeded random order, or their documents in one."""
    drawn = sample.drawn.annotate(document=F("unit__document"), position=F("unit__position"))
    if sample.design == Design.SIMPLE and not by_document:
        units, ranks = sql.integer_columns(sample.drawn, "unit_id", "rank")
        return units[np.argsort(ranks)]
    units, documents, positions = sql.integer_columns(drawn, "unit_id", "document", "position")
    _, item = np.unique(documents if by_document else units, return_inverse=True)
    # Another seed than the draw's: its order would put a thinly sampled stratum first.
    place = scoring.seeded_order(item.max() + 1, seed=(sample.seed + 2**31) % (MAX_SEED + 1))
    return units[np.lexsort((positions, place[item]))]


def _start(project: Project, name: str, seed: int | None, design: Design, n_units: int) -> Sample:
    name = checked_name(name, of="sample")
    if project.samples.filter(name=name).exists():
        raise Conflict(f"There is already a sample called {quoted(name)}.")
    seed = next_seed(project) if seed is None else seed
    if not 0 <= seed <= MAX_SEED:
        raise Refusal(f"The seed must be a whole number from 0 to {MAX_SEED}.")
    return Sample(project=project, name=name, seed=seed, design=design, frame_size=n_units)


def _draw(
    sample: Sample,
    ids: Integers,
    document_ids: Integers | None,
    strata: Strata | None,
    size: int | None,
    by: User | None,
) -> Sample:
    items, item_of = np.unique(ids if document_ids is None else document_ids, return_inverse=True)
    names, stratum_of = [""], np.zeros(len(items), dtype=np.int64)
    if strata:
        names, stratum_of = _stratify(ids, strata)
        sample.stratified_by, sample.equal_strata = strata.by, strata.equal
    size = len(items) if size is None else size
    if not len(names) <= size <= len(items):
        noun = "unit" if document_ids is None else "document"
        why = ", since every stratum needs one" if size < len(names) and strata else ""
        raise Refusal(f"Choose a sample of {len(names)} to {counted(len(items), noun)}{why}.")
    populations = np.bincount(stratum_of).tolist()
    sizes = scoring.allocate(populations, size, equal=sample.equal_strata)
    ranks = scoring.ranks_within(stratum_of, seed=sample.seed)[item_of]
    stratum_of = stratum_of[item_of]
    sample.size = int((ranks < np.array(sizes)[stratum_of]).sum())
    sample.save()
    saved = Stratum.objects.bulk_create(
        Stratum(sample=sample, name=name, population=population, n_drawn=n_drawn)
        for name, population, n_drawn in zip(names, populations, sizes, strict=True)
    )
    stratum_ids = np.array([stratum.pk for stratum in saved])[stratum_of]
    rows = zip(stratum_ids.tolist(), ids.tolist(), ranks.tolist(), strict=True)
    insert_in_chunks(
        FrameUnit, "sample_id stratum_id unit_id rank", ((sample.pk, *r) for r in rows)
    )
    with transaction.atomic():
        sample.publish()
        details = {"design": sample.design, "size": sample.size, "seed": sample.seed}
        audit.record(sample.project, by, "sample.drawn", name=sample.name, **details)
    return sample


def _stratify(ids: Integers, strata: Strata) -> tuple[list[str], Integers]:
    of_unit = [strata.of_unit.get(pk) or strata.otherwise for pk in ids.tolist()]
    position = {name: at for at, name in enumerate(sorted(set(of_unit)))}
    if len(position) > MAX_STRATA:
        raise Refusal(
            f"{quoted(strata.by)} has {len(position):,} values, and a sample has at most "
            f"{MAX_STRATA} strata."
        )
    return list(position), np.array([position[name] for name in of_unit])
