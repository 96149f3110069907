"""The probability with which each unit came to be coded."""

from collections.abc import Sequence

import numpy as np

import scoring
from annotate.base import sql
from annotate.coding.models import Label, Round
from annotate.corpus import queries as corpus
from annotate.corpus.models import Design, Sample
from scoring.arrays import Floats, Integers, ratio


def probabilities(rounds: Sequence[Round], unit_ids: Integers) -> Floats:
    """For these sorted ids. NaN for a unit that none of the rounds' random samples has drawn."""
    samples = {r.sample for r in rounds if r.sample and r.sample.design != Design.HAND_PICKED}
    chances = np.zeros((len(samples), len(unit_ids)))
    was_drawn = np.zeros(len(unit_ids), dtype=bool)
    for row, sample in zip(chances, sorted(samples, key=lambda s: s.pk), strict=True):
        frame, chance, coded = _in_frame(sample, [r for r in rounds if r.sample == sample])
        _, here, there = np.intersect1d(unit_ids, frame, assume_unique=True, return_indices=True)
        row[here] = chance[there]
        was_drawn |= np.isin(unit_ids, coded)
    return np.where(was_drawn, scoring.combined_probability(chances), np.nan)


def could_differ(rounds: Sequence[Round]) -> bool:
    samples = {round.sample for round in rounds if round.sample}
    return len(samples) > 1 or any(sample.design == Design.STRATIFIED for sample in samples)


def _in_frame(sample: Sample, rounds: Sequence[Round]) -> tuple[Integers, Floats, Integers]:
    """The frame's units, their probabilities, and the units that are coded.

    Rounds go in random order, so the coded part of each stratum is itself a random sample.
    """
    frame, stratum_ids, rank = sql.integer_columns(
        sample.frame.all(), "unit_id", "stratum_id", "rank"
    )
    strata = list(sample.strata.all())
    stratum = np.searchsorted([s.pk for s in strata], stratum_ids)
    [coded] = sql.integer_columns(Label.objects.filter(round__in=rounds, for_gold=True), "unit_id")
    [excluded] = sql.integer_columns(corpus.units(sample.project).filter(excluded=True), "id")
    is_coded = np.isin(frame, coded)
    is_drawn = rank < np.array([s.n_drawn for s in strata])[stratum]
    n_coded, n_due = (
        np.bincount(stratum[chosen], minlength=len(strata))
        for chosen in (is_coded, is_coded | (is_drawn & ~np.isin(frame, excluded)))
    )
    drawn, population = np.array([(s.n_drawn, s.population) for s in strata]).T
    chance = np.nan_to_num(ratio(drawn * n_coded, population * n_due))
    return frame, chance[stratum], coded
