"""A dictionary's settings, as the page, the API and the command give them."""

import sys
from pathlib import Path
from typing import Any

from django import forms
from django.core.management.base import CommandParser

import scoring
from annotate.base.errors import Refusal
from annotate.base.pairs import split_pair
from annotate.base.wording import listed, quoted
from annotate.codebook.models import Question
from annotate.methods.dictionaries.labelling import AUTOMATIC, Labeller, Rule, Score
from annotate.methods.dictionaries.mapping import Categories
from annotate.methods.dictionaries.nested import checked_words
from annotate.methods.dictionaries.pasting import split_entries
from annotate.methods.dictionaries.reading import read_dictionary
from annotate.methods.dictionaries.scale import CutPointsField, tune_field
from annotate.methods.kind import Settings, SettingsForm

_AUTOMATIC = [("", "Automatic")]


def _pair(written: str) -> tuple[str, str]:
    """At the last "=", since a list may be called =STATE=."""
    return split_pair(written, "hope=pos", at_last=True)


class RuleSettings(SettingsForm):
    """All but the words."""

    rule = forms.ChoiceField(
        choices=_AUTOMATIC + Rule.choices,
        help_text="How scores become a category. Automatic is the highest, or cut points if set.",
        required=False,
    )
    score = forms.ChoiceField(
        choices=_AUTOMATIC + Score.choices,
        help_text="Net tone is positive minus negative, over the tokens.",
        required=False,
    )
    cuts = CutPointsField(help_text="From low to high, as in -0.02, 0.02.")
    tune = tune_field()
    otherwise = forms.CharField(
        label="With no match, or a tie",
        help_text="Automatic is the one category without words, or else neutral.",
        initial=AUTOMATIC,
        required=False,
    )
    negation = forms.BooleanField(
        label="Handle negation",
        help_text="A match up to three words after a negator counts for the other side, or not at "
        "all.",
        required=False,
    )
    negators = forms.CharField(initial=", ".join(scoring.NEGATORS), required=False)


class DictionarySettings(RuleSettings):
    words = forms.JSONField(
        help_text="As JSON: a list of entries for each category.", required=False
    )
    counts_as = forms.JSONField(help_text="As JSON: a category for each list.", required=False)

    field_order = ["words", "counts_as"]
    advanced = ["counts_as", *RuleSettings.base_fields]

    def check(self, chosen: Settings) -> None:
        categories, given = Categories(self.question), chosen["counts_as"] or {}
        if not isinstance(given, dict) or not all(isinstance(c, str) for c in given.values()):
            raise Refusal('Give counts_as a category for each list, as in {"hope": "pos"}.')
        chosen["words"] = checked_words(chosen["words"])
        chosen["counts_as"] = categories.counts_as(chosen["words"], given)
        if self.data.get("otherwise") is None:
            chosen["otherwise"] = AUTOMATIC
        if chosen["negation"] and not split_entries(chosen["negators"]):
            raise Refusal("Give some negators, such as not and never.")
        labeller = Labeller(categories, chosen)
        if chosen["otherwise"] != AUTOMATIC:
            chosen["otherwise"] = labeller.otherwise

    @classmethod
    def add_arguments(cls, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, nargs="+", help="in any format")
        parser.add_argument("--category", metavar="CODE", help="what all its words count as")
        parser.add_argument(
            "--counts-as",
            metavar="LIST=CODE",
            action="append",
            default=[],
            help="the category of one of its lists; repeat it (default: guessed from the names)",
        )
        RuleSettings.add_arguments(parser)

    @classmethod
    def from_options(cls, options: dict[str, Any], question: Question) -> Settings:
        words: Settings = {}
        notes = []
        for file in map(read_dictionary, options["file"]):
            if repeated := file.words.keys() & words.keys():
                raise Refusal(f"Two of the files have a list called {listed(repeated)}.")
            words |= file.words
            notes += file.notes
        chosen = dict.fromkeys(words, options["category"]) if options["category"] else {}
        chosen |= dict(map(_pair, options["counts_as"]))
        categories = Categories(question)
        counts_as = categories.counts_as(words, chosen)
        notes += [
            f"{quoted(name)} counts as {quoted(categories.spec.by_code[code].name)}."
            for name, code in counts_as.items()
            if code and not chosen and code != categories.find(name)
        ]
        if unused := [name for name, code in counts_as.items() if not code]:
            notes.append(f"Lists that are not used: {listed(unused)}.")
        sys.stderr.writelines(f"{note}\n" for note in notes)
        rules = RuleSettings.from_options(options, question)
        return {"words": words, "counts_as": counts_as, **rules}
