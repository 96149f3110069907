"""Word lists, with a rule that turns their matches into a category."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from annotate.files.typesetting import FigureTable
from annotate.methods.dictionaries.answers import prediction_rows
from annotate.methods.dictionaries.labelling import Labeller, Score
from annotate.methods.dictionaries.mapping import Categories
from annotate.methods.dictionaries.scale import cut_table, tuned_cut_points
from annotate.methods.dictionaries.settings import DictionarySettings
from annotate.methods.kind import Kind, Settings
from annotate.methods.models import Run
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text

_COMMONEST = 15


class DictionaryKind(Kind):
    title = "Dictionary"
    purpose = "Counts the words and phrases of your own lists, or of a published dictionary."
    place = 10
    example = "intercoder run debates dictionary words.yaml --name tone-words"
    Form = DictionarySettings
    page = "dictionary"

    def __init__(self, task: Task, settings: Settings) -> None:
        super().__init__(task, settings)
        self.labeller = labeller = Labeller(Categories(task.question), settings)
        self.dictionary = dictionary = labeller.dictionary
        if settings["tune"]:
            labeller.cut_points = tuned_cut_points(
                task, labeller.scale, lambda texts: labeller.figures(dictionary.score(texts))
            )
        self.by_entry = np.zeros(len(dictionary.entries), dtype=np.int64)
        self.occurs = np.zeros(len(dictionary.entries), dtype=bool)
        self.n_matched = 0

    def predict(self, units: Sequence[Text]) -> Iterator[PredictionRow]:
        @cache
        def as_json(scores: tuple[float, ...]) -> str:
            shortest = (int(score) if score.is_integer() else score for score in scores)
            return json.dumps(dict(zip(self.labeller.targets, shortest, strict=True)))

        matches = self.dictionary.match(unit.text for unit in units)
        self.by_entry += matches.by_entry
        self.occurs |= matches.occurs
        self.n_matched += int(np.count_nonzero(np.bincount(matches.text)))
        positions, figures, by_category = self.labeller.label(matches.scores)
        scores = map(as_json, map(tuple, np.nan_to_num(by_category).tolist()))
        return prediction_rows(self.task, units, self.labeller.codes, positions, figures, scores)

    def details(self) -> dict[str, Any]:
        labeller, entries = self.labeller, self.dictionary.entries
        names = {category.code: category.name for category in self.task.spec.categories}
        return {
            "rule_applied": labeller.rule.value,
            "score_applied": labeller.score.value,
            "answer_without_a_match": names.get(labeller.otherwise, "none"),
            "cut_points": labeller.cut_points,
            "scale": [names[code] for code in labeller.scale],
            "units_with_a_match": self.n_matched,
            "entries_that_never_matched": int(np.count_nonzero(~self.occurs)),
            "lists": [
                [name, len(words), names.get(labeller.counts_as.get(name, ""), "Not used")]
                for name, words in self.settings["words"].items()
            ],
            "commonest": [
                [entries[at].text, names[labeller.targets[entries[at].category]], count]
                for at in np.argsort(-self.by_entry, kind="stable")[:_COMMONEST]
                if (count := int(self.by_entry[at]))
            ],
        }

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        found = run.details
        tables = [
            FigureTable("lists", "Its lists", ["List", "Entries", "Counts as"], found["lists"]),
            FigureTable(
                "entries", "Commonest entries", ["Entry", "Category", "Matches"], found["commonest"]
            ),
        ]
        if found["cut_points"]:
            score = Score(found["score_applied"]).label.lower()
            tables.append(cut_table(found["scale"], found["cut_points"], score))
        return [table for table in tables if table.rows]
