"""The probability with which each unit came to be coded."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

import scoring
from annotate.base import sql
from annotate.coding.models import Round
from annotate.coding.queries import counted_labels
from annotate.corpus import queries as corpus
from annotate.corpus.models import Design, Sample
from scoring.arrays import Floats, Integers, ratio


def probabilities(rounds: Sequence[Round], unit_ids: Integers, *, twice: bool = False) -> Floats:
    """For these sorted ids, of being coded or, with `twice`, of having two labels for reliability.

    NaN for a unit that came about in no random sample of these rounds.
    """
    samples = {r.sample for r in rounds if r.sample and r.sample.design != Design.HAND_PICKED}
    by_draw: dict[Hashable, Floats] = defaultdict(lambda: np.zeros(len(unit_ids)))
    was_drawn = np.zeros(len(unit_ids), dtype=bool)
    for sample in sorted(samples, key=lambda s: s.pk):
        coded = _coded(sample, [round for round in rounds if round.sample == sample], twice)
        frame, chance = _in_frame(sample, coded)
        _, here, there = np.intersect1d(unit_ids, frame, assume_unique=True, return_indices=True)
        # With one seed on one frame, the smaller sample is a part of the larger.
        row = by_draw[sample.seed, sample.design, sample.stratified_by, np.sort(frame).tobytes()]
        row[here] = np.maximum(row[here], chance[there])
        was_drawn |= np.isin(unit_ids, coded)
    chances = np.array(list(by_draw.values())).reshape(len(by_draw), len(unit_ids))
    return np.where(was_drawn, scoring.combined_probability(chances), np.nan)


def could_differ(rounds: Sequence[Round]) -> bool:
    samples = {round.sample for round in rounds if round.sample}
    return len(samples) > 1 or any(sample.design == Design.STRATIFIED for sample in samples)


def _coded(sample: Sample, rounds: Sequence[Round], twice: bool) -> Integers:
    labels = counted_labels(sample.project, for_gold=not twice).filter(round__in=rounds)
    units, coders = sql.integer_columns(labels, "unit_id", "coder_id")
    width = coders.max(initial=0) + 1
    found, n_coders = np.unique(np.unique(units * width + coders) // width, return_counts=True)
    return found[n_coders > twice]


def _in_frame(sample: Sample, coded: Integers) -> tuple[Integers, Floats]:
    """The frame's units and their probabilities.

    Rounds go in random order, so the coded part of each stratum is itself a random sample.
    """
    frame, stratum_ids, rank = sql.integer_columns(
        sample.frame.all(), "unit_id", "stratum_id", "rank"
    )
    strata = list(sample.strata.all())
    stratum = np.searchsorted([s.pk for s in strata], stratum_ids)
    [excluded] = sql.integer_columns(corpus.units(sample.project).filter(excluded=True), "id")
    is_coded = np.isin(frame, coded)
    is_drawn = rank < np.array([s.n_drawn for s in strata])[stratum]
    n_coded, n_due = (
        np.bincount(stratum[chosen], minlength=len(strata))
        for chosen in (is_coded, is_coded | (is_drawn & ~np.isin(frame, excluded)))
    )
    drawn, population = np.array([(s.n_drawn, s.population) for s in strata]).T
    chance = np.nan_to_num(ratio(drawn * n_coded, population * n_due))
    return frame, chance[stratum]
