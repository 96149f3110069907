"""What to change in a dictionary, as the train and dev splits of the gold show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import scoring
from annotate.base.errors import Refusal
from annotate.base.wording import listed
from annotate.coding.blind import before_showing_labels
from annotate.corpus.models import Split
from annotate.corpus.queries import units_by_id
from annotate.gold.queries import outdated_gold, rounds_revealed_by
from annotate.methods.dictionaries.answers import UNDECIDED
from annotate.methods.dictionaries.highlighting import Passage, passages
from annotate.methods.dictionaries.labelling import Labeller, Rule
from annotate.methods.dictionaries.mapping import Categories
from annotate.methods.dictionaries.versions import Version
from annotate.methods.exposure import note_errors_listed
from annotate.methods.task import Task
from annotate.projects.models import Member
from scoring.arrays import Booleans, Integers

SPLITS = (Split.TRAIN, Split.DEV)
SELECTIONS = {
    "errors": "Errors",
    "gained": "Gained",
    "lost": "Lost",
    "matches": "With a match",
    "all": "All",
}


@dataclass(frozen=True)
class ShownUnit:
    key: str
    passages: list[Passage]
    gold: str  # names
    answer: str


class Review:
    """To make one is to have seen these splits: later versions are judged on the test split."""

    def __init__(self, version: Version, viewer: Member | None = None) -> None:
        method = version.run.method
        task, self.version = Task(method.question), version
        self.release, self.categories = task.release, Categories(method.question)
        if viewer is not None:
            before_showing_labels(viewer, rounds_revealed_by(self.release))
        self.examples, self.warning = task.gold(*SPLITS), outdated_gold(self.release, task.domain)
        if not self.examples:
            raise Refusal("The gold has no units in the train and dev splits yet.")
        self.tokens = scoring.Tokens.of(example.text for example in self.examples)
        self.labeller, self.matches, self.answers = self._applied(version)
        self.codes = self.labeller.codes
        self.truth = np.array([self.codes.index(example.code) for example in self.examples])
        if not {*SPLITS} <= {*method.listed_splits}:
            note_errors_listed(method, [split.value for split in SPLITS])

    def _applied(self, version: Version) -> tuple[Labeller, scoring.Matches, Integers]:
        """Afresh, since its run may have been on other units than today's gold."""
        labeller = Labeller.of_run(self.categories, version.run)
        matches = labeller.dictionary.match(self.tokens)
        return labeller, matches, labeller.label(matches.scores).positions

    @cached_property
    def _earlier_answers(self) -> Integers | None:
        try:
            return self._applied(self.version.previous)[2] if self.version.previous else None
        except Refusal:  # it was for categories that the codebook no longer has
            return None

    @cached_property
    def figures(self) -> scoring.Validation:
        return self._validate(self.answers, 0.95)

    @cached_property
    def earlier_figures(self) -> scoring.Validation | None:
        earlier = self._earlier_answers
        return None if earlier is None else self._validate(earlier, None)

    def _validate(self, answers: Integers, confidence: float | None) -> scoring.Validation:
        answers, names = np.maximum(answers, scoring.FAILED), list(map(self.name, self.codes))
        return scoring.validate(self.truth, answers, names, confidence=confidence)

    def name(self, code: str) -> str:
        return self.categories.spec.by_code[code].name

    @cached_property
    def selections(self) -> dict[str, list[int]]:
        """Positions among the examples."""
        is_right, earlier = self.answers == self.truth, self._earlier_answers
        was_right = is_right if earlier is None else earlier == self.truth
        chosen = {
            "errors": ~is_right,
            "gained": is_right & ~was_right,
            "lost": was_right & ~is_right,
            "matches": np.isin(np.arange(len(is_right)), self.matches.text),
            "all": np.ones_like(is_right),
        }
        return {name: np.flatnonzero(units).tolist() for name, units in chosen.items()}

    def select(self, show: str, word: str = "") -> list[int]:
        """With `word`, only the units that match it as an entry would."""
        if show not in SELECTIONS:
            raise Refusal(f"Show one of {listed(SELECTIONS)}.")
        having = set(self._matches_of(word).text.tolist())
        return [at for at in self.selections[show] if not word or at in having]

    def _matches_of(self, word: str) -> scoring.Matches:
        return scoring.Dictionary({word: [word]}).match(self.tokens)

    def shown(self, positions: Sequence[int], word: str = "") -> Iterator[ShownUnit]:
        units = units_by_id([self.examples[at].unit_id for at in positions])
        names, sought = list(map(self.name, self.labeller.targets)), self._matches_of(word)
        for at in positions:
            example, answer = self.examples[at], int(self.answers[at])
            yield ShownUnit(
                units[example.unit_id].key,
                passages(example.text, self.matches.in_text(at), names, sought.in_text(at)),
                self.name(example.code),
                UNDECIDED.get(answer) or self.name(self.codes[answer]),
            )

    @cached_property
    def never_matching(self) -> dict[str, list[str]]:
        entries, targets = self.labeller.dictionary.entries, self.labeller.targets
        unmatched = [entries[at] for at in np.flatnonzero(~self.matches.occurs)]
        found = {
            code: sorted(entry.text for entry in unmatched if entry.category == at)
            for at, code in enumerate(targets)
        }
        return {code: texts for code, texts in found.items() if texts}

    @cached_property
    def misleading(self) -> list[dict[str, Any]]:
        targets = self.labeller.targets
        given, true = map(np.column_stack, zip(*map(self._given_and_true, targets), strict=True))
        return [
            {
                "entry": entry.text,
                "category": targets[entry.category],
                "false_positives": wrongly,
                "rightly": rightly,
            }
            for entry, wrongly, rightly in scoring.misleading_entries(self.matches, given, true)
        ]

    @cached_property
    def missed(self) -> list[dict[str, Any]]:
        """For each category that takes words, those most typical of its missed units."""
        labeller, found = self.labeller, []
        worded = [code for code in self.codes if code != labeller.otherwise]
        for code in dict.fromkeys(labeller.targets + worded * (labeller.rule != Rule.CUT_POINTS)):
            given, true = self._given_and_true(code)
            if n_missed := int(np.count_nonzero(true & ~given)):
                column = labeller.targets.index(code) if code in labeller.targets else None
                words = scoring.typical_words(self.matches, column, true & ~given, ~true, limit=8)
                rows = [{"word": w.word, "missed": w.among, "others": w.against} for w in words]
                found.append({"category": code, "n_missed": n_missed, "words": rows})
        return found

    def _given_and_true(self, code: str) -> tuple[Booleans, Booleans]:
        speaks_for = self.labeller.speaks_for
        return speaks_for(code, self.answers), speaks_for(code, self.truth)

    def as_json(self) -> dict[str, Any]:
        def keys(selection: str) -> list[str]:
            ids = [self.examples[at].unit_id for at in self.selections[selection]]
            units = units_by_id(ids)
            return [units[pk].key for pk in ids]

        return {
            "version": self.version.number,
            "release": self.release.number,
            "splits": [split.value for split in SPLITS],
            "warning": self.warning or None,
            "n": self.figures.n,
            "accuracy": self.figures.accuracy.as_json(),
            "macro_f1": self.figures.macro_f1.as_json(),
            "changes": self.version.changes(),
            "gained": keys("gained"),
            "lost": keys("lost"),
            "false_positives": self.misleading,
            "missed": self.missed,
            "never_matching": self.never_matching,
        }
