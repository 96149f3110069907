"""The same labels read in other ways: before an exclusion or a merge, by parent, or weighted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import scoring
from annotate.base.figures import with_interval
from annotate.base.wording import listed, quoted
from annotate.codebook.domain import Scale
from annotate.codebook.spec import QuestionType
from annotate.coding import inclusion, ratings
from annotate.coding.ratings import RoundLabels
from annotate.projects.queries import excluded_coders
from scoring.arrays import Floats

ORDERED_LEVELS = ("ordinal", "interval", "ratio")
_LEVELS: dict[str, str] = {QuestionType.MULTI: "masi", QuestionType.NUMBER: "interval"}
FRESH_SAMPLE = (
    "A change made after seeing the labels flatters α: report both, and measure again on a fresh "
    "reliability sample."
)


@dataclass(frozen=True)
class Variant:
    key: str
    name: str
    alpha: scoring.Estimate
    change: str = ""  # what was done since, if that calls for a fresh sample

    def advice(self, now: scoring.Estimate) -> str:
        before, after = (with_interval(alpha, 3) for alpha in (self.alpha, now))
        return f"{self.change} α was {before} before, and is {after} after. {FRESH_SAMPLE}"


def level_of(question_type: str) -> str:
    return _LEVELS.get(question_type, question_type)


def on_scale(given: scoring.Ratings, scale: Scale, level: str) -> scoring.Ratings:
    """Without the off-scale categories, where the level has no place for them."""
    off = [code for code in scale.off_scale if code in given.categories]
    return given.without(off) if level in ORDERED_LEVELS else given


def alpha_of(labels: RoundLabels, level: str, weights: Floats | None = None) -> scoring.Estimate:
    return scoring.alpha(on_scale(labels.ratings, labels.scale, level), level, weights=weights)


def variants(labels: RoundLabels, level: str) -> Iterator[Variant]:
    question, rounds, domain = labels.question, labels.rounds, labels.domain

    def through(**lens: bool) -> RoundLabels:
        return ratings.for_reliability(question, rounds, replace(labels.lens, **lens))

    if excluded := excluded_coders(question.project):
        before = through(with_excluded=True)
        if gone := [f"{m.name} ({m.exclusion})" for m in excluded if m.pk in before.coder_ids]:
            change = f"The labels of {listed(gone)} are excluded."
            yield Variant("with_excluded", "With excluded coders", alpha_of(before, level), change)
    if domain.merges:
        before = through(unmerged=True)
        given = (before.scale.values[at] for at in np.unique(before.ratings.label))
        codes = {
            code for value in given for code in (value if isinstance(value, frozenset) else [value])
        }
        if parts := [quoted(domain.by_code[c].name) for c in domain.merges if c in codes]:
            change = f"The categories {listed(parts)} are merged."
            yield Variant("unmerged", "Before merging", alpha_of(before, level), change)
    if domain.has_parents and not labels.lens.by_parent:
        yield Variant("by_parent", "By parent category", alpha_of(through(by_parent=True), level))
    if inclusion.could_differ(rounds):
        chances = inclusion.probabilities(rounds, labels.unit_ids, twice=True)
        if len(np.unique(chances[~np.isnan(chances)].round(12))) > 1:
            name = "Weighted by inclusion probability"
            yield Variant("weighted", name, alpha_of(labels, level, 1 / chances))
