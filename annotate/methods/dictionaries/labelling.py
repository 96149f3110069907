"""A dictionary's settings at work: from matches to scores, and from scores to categories."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from django.db.models import TextChoices

import scoring
from annotate.base.errors import Refusal
from annotate.base.wording import listed
from annotate.methods.cuts import checked_cut_points
from annotate.methods.dictionaries.mapping import Categories
from annotate.methods.dictionaries.pasting import split_entries
from annotate.methods.dictionaries.scale import half_of, scale_of
from annotate.methods.dictionaries.words import is_weighted, merged
from annotate.methods.kind import Settings
from annotate.methods.models import Run
from scoring.arrays import Booleans, Floats, Integers

AUTOMATIC = "(automatic)"  # for `otherwise`, where "" is no answer


class Score(TextChoices):
    COUNT = "count", "Count"
    SHARE = "share", "Share of tokens"
    WEIGHTED_SHARE = "weighted-share", "Weighted share"
    NET_TONE = "net-tone", "Net tone"


class Rule(TextChoices):
    HIGHEST = "highest", "The highest category"
    ANY = "any", "Any match"
    CUT_POINTS = "cut-points", "Cut points"


class Labels(NamedTuple):
    positions: Integers  # among the question's categories, or NO_MATCH or TIED
    figures: Floats  # one a text; NaN where there is none
    by_category: Floats  # in the order of `Labeller.targets`


class Labeller:
    """It refuses settings that do not fit each other or the question."""

    def __init__(self, categories: Categories, settings: Settings) -> None:
        self.categories, self.settings = categories, settings
        self.codes, self.scale = list(categories.spec.by_code), scale_of(categories.spec)
        self.counts_as = {n: categories.code(c) for n, c in settings["counts_as"].items() if c}
        self.targets = [code for code in self.codes if code in self.counts_as.values()]
        self.lower, self.upper = (
            [code for code in self.targets if half_of(code, self.scale) == half] for half in (-1, 1)
        )
        asks_for_cuts = settings["cuts"] or settings["tune"]
        wants_cuts = asks_for_cuts or settings["score"] == Score.NET_TONE
        self.rule = Rule(settings["rule"] or (Rule.CUT_POINTS if wants_cuts else Rule.HIGHEST))
        self.score = Score(settings["score"] or self._fitting_score())
        self.cut_points: list[float] = []
        if self.rule == Rule.CUT_POINTS:
            self._prepare_cuts()
        elif wants_cuts:
            raise Refusal("Net tone, cut points and tuning need the rule “cut points”.")
        self.otherwise = self._otherwise(settings["otherwise"])

    @classmethod
    def of_run(cls, categories: Categories, run: Run) -> Self:
        """With the cut points that the run used, which it may have tuned."""
        return cls(categories, run.settings | {"tune": False, "cuts": run.details["cut_points"]})

    @cached_property
    def dictionary(self) -> scoring.Dictionary:
        """The lists of one category become one, so that a word in two of them counts once."""
        words, settings = self.settings["words"], self.settings
        return scoring.Dictionary(
            {code: merged(words[name] for name in self.lists_of(code)) for code in self.targets},
            negators=split_entries(settings["negators"]) if settings["negation"] else (),
        )

    def lists_of(self, code: str) -> list[str]:
        return [name for name, target in self.counts_as.items() if target == code]

    def figures(self, scores: scoring.Scores) -> Floats:
        """What cut points are applied to. Under another rule: net tone, or the only score."""
        is_two_sided = self.lower and self.upper and self.categories.tone_scale
        if self.score == Score.NET_TONE or (is_two_sided and self.rule != Rule.CUT_POINTS):
            return scores.net_tone(self.upper, self.lower)
        only = self._by_category(scores)[:, 0]
        return only if len(self.targets) == 1 else np.full(len(only), np.nan)

    def label(self, scores: scoring.Scores) -> Labels:
        if len(self.lower) == len(self.upper) == 1 and self.categories.tone_scale:
            scores = scores.with_opposites(*self.lower, *self.upper)
        figures, by_category, among = self.figures(scores), self._by_category(scores), self.targets
        if self.rule == Rule.CUT_POINTS:
            found = scoring.cut(figures, self.cut_points, signed=self.score == Score.NET_TONE)
            found[(found == scoring.TIED) & ~scores.counts.any(axis=1)] = scoring.NO_MATCH
            among = self.scale
        elif self.rule == Rule.ANY:
            found = scoring.any_match(scores.counts)
        else:
            found = scoring.highest(by_category)
        undecided = self.codes.index(self.otherwise) if self.otherwise else found
        decided = np.array(list(map(self.codes.index, among)))[np.maximum(found, 0)]
        return Labels(np.where(found < 0, undecided, decided), figures, by_category)

    def speaks_for(self, target: str, positions: Integers) -> Booleans:
        """Whether each of these categories is one that the target's words point to."""
        codes: Sequence[str] = [target]
        if self.score == Score.NET_TONE and (half := half_of(target, self.scale)):
            codes = [code for code in self.scale if half_of(code, self.scale) == half]
        elif self.rule == Rule.CUT_POINTS and self.score != Score.NET_TONE:
            codes = self.scale[1:]
        return np.isin(positions, list(map(self.codes.index, codes)))

    def in_words(self) -> str:
        names = {code: category.name for code, category in self.categories.spec.by_code.items()}
        score = self.score.label.lower()
        if self.rule == Rule.CUT_POINTS:
            points = listed(f"{point:g}" for point in self.cut_points)
            return f"The {score} is cut at {points} into {listed(map(names.get, self.scale))}."
        winner = "that has a match" if self.rule == Rule.ANY else f"with the highest {score}"
        fallback = names.get(self.otherwise, "no answer")
        return f"A unit gets the category {winner}; with no match or a tie, {fallback}."

    def _by_category(self, scores: scoring.Scores) -> Floats:
        if self.score == Score.SHARE:
            return scores.shares
        if self.score == Score.WEIGHTED_SHARE:
            return scores.weighted_shares
        return scores.counts.astype(np.float64)

    def _fitting_score(self) -> Score:
        if self.rule == Rule.CUT_POINTS and self.lower and self.upper:
            return Score.NET_TONE
        if self.rule != Rule.ANY and is_weighted(self.settings["words"][n] for n in self.counts_as):
            return Score.WEIGHTED_SHARE
        return Score.SHARE if self.rule == Rule.CUT_POINTS else Score.COUNT

    def _prepare_cuts(self) -> None:
        if not self.scale:
            raise Refusal(
                f"Cut points need categories in an order, and {listed(self.codes)} have none. "
                "Use the highest category, or make the question ordinal."
            )
        default = [0.0] * (len(self.scale) == 2)
        if self.score == Score.NET_TONE:
            if not self.lower and not self.upper:
                raise Refusal(f"Net tone needs words for {self.scale[0]} or {self.scale[-1]}.")
            default = [0.0] * min(len(self.scale) - 1, 2)
        elif len(self.targets) > 1 or self.targets[0] not in self.scale:
            raise Refusal(
                f"Cut points on one score need words for just one of {listed(self.scale)}. "
                "For words on both sides of the scale, choose net tone."
            )
        elif self.lower:
            self.scale = self.scale[::-1]  # more matches lead towards the words' category
        if not self.settings["tune"]:
            self.cut_points = checked_cut_points(self.settings["cuts"] or default, self.scale)

    def _otherwise(self, chosen: str) -> str:
        if chosen != AUTOMATIC:
            return chosen and self.categories.code(chosen)
        wordless = [code for code in self.codes if code not in self.targets]
        on_scale = [code for code in wordless if not self.categories.spec.by_code[code].off_scale]
        middle = [code for code in self.codes if code == self.categories.middle]
        return next((found[0] for found in (middle, wordless, on_scale) if len(found) == 1), "")
