"""The agreement report. Each part is computed when it is first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import scoring
from annotate.agreement.sources import Source
from annotate.agreement.variants import ORDERED_LEVELS, Variant, on_scale
from annotate.base.errors import Refusal
from annotate.codebook.matching import as_number
from annotate.codebook.models import Category
from scoring import Estimate
from scoring.agreement.ratings import as_set
from scoring.arrays import Floats
from scoring.intervals import mean_share

DEFAULT_WIDTH = 0.1
MAX_GROUPS = 40
RETESTS = "retests"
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
        # Nominal figures count every label, and those of the level only the labels on its scale.
        self.measured = on_scale(self.ratings, source.scale, self.level)
        self.n_off_scale = len(self.ratings.label) - len(self.measured.label)
        try:
            self.alpha = scoring.alpha(self.measured, self.level)
        except ValueError as error:
            raise Refusal(str(error)) from error
        self.is_diagnosed = len(self.ratings.categories) <= MAX_CATEGORIES_DIAGNOSED

    def name_of(self, category: object) -> str:
        return self._category(category).name

    def code_of(self, category: object) -> str:
        return self._category(category).code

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
        is_scale = self.level in ORDERED_LEVELS and self.is_diagnosed
        if is_scale:
            found["gwet_ac2"] = scoring.gwet_ac2(self.measured, "quadratic")
        if len(ratings.coders) == 2 and self.is_diagnosed:
            found["cohen_kappa"] = scoring.cohen_kappa(ratings)
            for weights in ("linear", "quadratic") if is_scale else ():
                found[f"cohen_kappa_{weights}"] = scoring.cohen_kappa(self.measured, weights)
            found["scott_pi"] = scoring.scott_pi(ratings)
        return found

    @cached_property
    def chances(self) -> dict[float, float | None]:
        return scoring.probability_above(self.measured, self.level)

    @cached_property
    def units_needed(self) -> int | None:
        return scoring.units_needed(self.measured, self.level, width=self.width)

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
        if self.level in scoring.SET_LEVELS:
            return [self._one_label(label) for label in self._labels]
        return scoring.by_category(self.ratings, confidence=confidence) if self.is_diagnosed else []

    @cached_property
    def confused(self) -> list[scoring.ConfusedPair]:
        if not self.is_diagnosed or self.level in scoring.SET_LEVELS:
            return []
        if not self.n_off_scale:
            return scoring.confused_pairs(self.measured, self.level)
        # Counted on all labels; but only neighbours on the scale can merge, at the scale's level.
        on = {
            p.categories: p.alpha_if_merged
            for p in scoring.confused_pairs(self.measured, self.level)
        }
        apart = Estimate.undefined("Only neighbours on the scale can merge.")
        pairs = scoring.confused_pairs(self.ratings, confidence=None)
        return [replace(pair, alpha_if_merged=on.get(pair.categories, apart)) for pair in pairs]

    @cached_property
    def coders(self) -> list[scoring.CoderProfile]:
        profiles = scoring.by_coder(self.ratings, self.level) if self.is_diagnosed else []
        if not (profiles and self.n_off_scale):
            return profiles
        measured = zip(profiles, scoring.by_coder(self.measured, self.level), strict=True)
        return [replace(profile, alpha_without=on.alpha_without) for profile, on in measured]

    @cached_property
    def variants(self) -> list[Variant]:
        return self.source.variants(self.level)

    @cached_property
    def checks(self) -> dict[str, Estimate]:
        """By coder, the share of hidden checks that they got right."""
        return {
            name: mean_share(
                np.array([1.0, 0]), np.array([right, n - right], dtype=float), if_undefined=""
            )
            for name, (right, n) in self.source.checks().items()
        }

    @cached_property
    def paces(self) -> list[scoring.Pace]:
        return scoring.paces(*self.source.seconds(), len(self.ratings.coders))

    @cached_property
    def over_time(self) -> dict[str, Estimate]:
        arrival = self.source.arrival()
        periods = {} if arrival is None else scoring.periods(self.ratings, arrival)
        return scoring.alpha_by_group(self.measured, periods, self.level)

    @cached_property
    def across_rounds(self) -> dict[str, Estimate]:
        rounds = self._rounds if len(self._rounds) > 1 else {}
        return {name: scoring.alpha(given, self.level) for name, given in rounds.items()}

    @cached_property
    def with_themselves(self) -> list[tuple[str, scoring.CoderPair]]:
        """Each coder against their own answers: in retests, and in each earlier round."""
        names, [this, *pooled] = list(self._rounds), self.source.origin
        earlier = names[: names.index(this)] if this in names and not pooled else []
        others = {name: self._rounds[name] for name in earlier}
        if retests := self.source.retests():
            others[RETESTS] = on_scale(retests, self.source.scale, self.level)
        return [
            (name, pair)
            for name, given in others.items()
            if (sides := self._on_one_scale(given))
            for pair in scoring.self_agreement(*sides, self.level)
        ]

    @cached_property
    def by_group(self) -> dict[str, Estimate]:
        """The largest groups, in the order of their names or numbers."""
        groups = self.source.groups(self.by) if self.by else {}
        largest = sorted(groups, key=lambda name: -len(groups[name]))[:MAX_GROUPS]
        largest.sort(key=lambda name: (as_number(name) or 0, name.casefold()))
        chosen = {name: np.array(groups[name]) for name in largest}
        return scoring.alpha_by_group(self.measured, chosen, self.level)

    @cached_property
    def _rounds(self) -> dict[str, scoring.Ratings]:
        found = self.source.rounds_in_order()
        return {name: on_scale(given, scale, self.level) for name, given, scale in found}

    @cached_property
    def _labels(self) -> list[str]:
        """Those that the sets of a multi-label question are made of."""
        used = {str(label) for chosen in self.ratings.categories for label in as_set(chosen)}
        return list(self.source.names) or sorted(used)

    def _on_one_scale(
        self, other: scoring.Ratings
    ) -> tuple[scoring.Ratings, scoring.Ratings] | None:
        """Sets and numbers are categories only where they are used. Two orders have no union."""
        place = {
            c: at
            for at, c in enumerate(dict.fromkeys([*self.measured.categories, *other.categories]))
        }
        if self.level == "ordinal" and list(other.categories) != list(self.measured.categories):
            return None
        first, second = (
            side.recoded(np.array([place[c] for c in side.categories], dtype=np.int64), list(place))
            for side in (other, self.measured)
        )
        return first, second

    def _one_label(self, label: str) -> scoring.CategoryAgreement:
        lacks = np.array([label not in as_set(chosen) for chosen in self.ratings.categories])
        return scoring.by_category(self.ratings.recoded(lacks.astype(np.int64), [label, None]))[0]

    def _category(self, value: object) -> Category:
        if value in self.ratings.categories:
            return self.source.scale.categories[self.ratings.categories.index(value)]
        return Category(code=str(value), name=self.source.names.get(str(value), str(value)))

    def _pairs(self, confidence: float | None) -> list[scoring.CoderPair]:
        if not self.is_diagnosed:
            return []
        pairs = scoring.coder_pairs(self.ratings, level=self.level, confidence=confidence)
        if not self.n_off_scale:
            return pairs
        measured = scoring.coder_pairs(self.measured, level=self.level, confidence=confidence)
        return [replace(pair, alpha=on.alpha) for pair, on in zip(pairs, measured, strict=True)]
