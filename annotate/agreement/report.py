"""The agreement report. Each part is computed when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import scoring
from annotate.agreement.sources import Source
from annotate.base.errors import Refusal
from annotate.codebook.matching import as_number
from scoring import Estimate
from scoring.arrays import Floats

DEFAULT_WIDTH = 0.1
MAX_GROUPS = 40
MAX_CATEGORIES_DIAGNOSED = 300  # more are measurements, which have no categories to confuse
_MAX_CATEGORIES_WITH_INTERVALS = 50


@dataclass(frozen=True)
class Request:
    level: str | None = None  # by default, the source's
    by: str | None = None  # a metadata column
    width: float = DEFAULT_WIDTH  # that is wanted of alpha's interval


class Report:
    def __init__(self, source: Source, request: Request) -> None:
        self.source, self.ratings = source, source.ratings
        self.level, self.by, self.width = request.level or source.level, request.by, request.width
        if not 0.001 <= self.width <= 2:
            raise Refusal("The wanted width of the interval must be from 0.001 to 2.")
        try:
            self.alpha = scoring.alpha(self.ratings, self.level)
        except ValueError as error:
            raise Refusal(str(error)) from error
        self.is_diagnosed = len(self.ratings.categories) <= MAX_CATEGORIES_DIAGNOSED

    def name_of(self, category: object) -> str:
        return self.source.scale.categories[self.ratings.categories.index(category)].name

    def code_of(self, category: object) -> str:
        return self.source.scale.categories[self.ratings.categories.index(category)].code

    @cached_property
    def coefficients(self) -> dict[str, Estimate]:
        ratings = self.ratings
        found = {
            "alpha": self.alpha,
            "alpha_nominal": self.alpha if self.level == "nominal" else scoring.alpha(ratings),
            "fleiss_kappa": scoring.fleiss_kappa(ratings),
            "percent_agreement": scoring.percent_agreement(ratings),
            "unanimity": scoring.unanimity(ratings),
            "gwet_ac1": scoring.gwet_ac1(ratings),
            "brennan_prediger": scoring.brennan_prediger(ratings),
        }
        is_scale = self.level in ("ordinal", "interval", "ratio") and self.is_diagnosed
        if is_scale:
            found["gwet_ac2"] = scoring.gwet_ac2(ratings, "quadratic")
        if len(ratings.coders) == 2 and self.is_diagnosed:
            found["cohen_kappa"] = scoring.cohen_kappa(ratings)
            for weights in ("linear", "quadratic") if is_scale else ():
                found[f"cohen_kappa_{weights}"] = scoring.cohen_kappa(ratings, weights)
            found["scott_pi"] = scoring.scott_pi(ratings)
        return found

    @cached_property
    def chances(self) -> dict[float, float | None]:
        return scoring.probability_above(self.ratings, self.level)

    @cached_property
    def units_needed(self) -> int | None:
        return scoring.units_needed(self.ratings, self.level, width=self.width)

    @cached_property
    def coincidence(self) -> Floats:
        return scoring.coincidence_matrix(self.ratings)

    @cached_property
    def pairs(self) -> list[scoring.CoderPair]:
        """Without their intervals, which take a millisecond a pair."""
        return self._pairs(confidence=None)

    @cached_property
    def pairs_with_intervals(self) -> list[scoring.CoderPair]:
        return self._pairs(confidence=0.95)

    @cached_property
    def categories(self) -> list[scoring.CategoryAgreement]:
        few = len(self.ratings.categories) <= _MAX_CATEGORIES_WITH_INTERVALS
        confidence = 0.95 if few else None
        return scoring.by_category(self.ratings, confidence=confidence) if self.is_diagnosed else []

    @cached_property
    def confused(self) -> list[scoring.ConfusedPair]:
        return scoring.confused_pairs(self.ratings, self.level) if self.is_diagnosed else []

    @cached_property
    def coders(self) -> list[scoring.CoderProfile]:
        return scoring.by_coder(self.ratings, self.level) if self.is_diagnosed else []

    @cached_property
    def paces(self) -> list[scoring.Pace]:
        return scoring.paces(*self.source.seconds(), len(self.ratings.coders))

    @cached_property
    def over_time(self) -> dict[str, Estimate]:
        arrival = self.source.arrival()
        periods = {} if arrival is None else scoring.periods(self.ratings, arrival)
        return scoring.alpha_by_group(self.ratings, periods, self.level)

    @cached_property
    def across_rounds(self) -> dict[str, Estimate]:
        rounds = self._rounds if len(self._rounds) > 1 else {}
        return {name: scoring.alpha(given, self.level) for name, given in rounds.items()}

    @cached_property
    def with_themselves(self) -> list[tuple[str, scoring.CoderPair]]:
        """Each coder against their own answers in each earlier round."""
        names, [this, *pooled] = list(self._rounds), self.source.origin
        return [
            (name, pair)
            for name in (names[: names.index(this)] if this in names and not pooled else [])
            if self._rounds[name].categories == self.ratings.categories
            for pair in scoring.self_agreement(self._rounds[name], self.ratings, self.level)
        ]

    @cached_property
    def by_group(self) -> dict[str, Estimate]:
        """The largest groups, in the order of their names or numbers."""
        groups = self.source.groups(self.by) if self.by else {}
        largest = sorted(groups, key=lambda name: -len(groups[name]))[:MAX_GROUPS]
        largest.sort(key=lambda name: (as_number(name) or 0, name.casefold()))
        chosen = {name: np.array(groups[name]) for name in largest}
        return scoring.alpha_by_group(self.ratings, chosen, self.level)

    @cached_property
    def _rounds(self) -> dict[str, scoring.Ratings]:
        return dict(self.source.rounds_in_order())

    def _pairs(self, confidence: float | None) -> list[scoring.CoderPair]:
        if not self.is_diagnosed:
            return []
        return scoring.coder_pairs(self.ratings, level=self.level, confidence=confidence)
