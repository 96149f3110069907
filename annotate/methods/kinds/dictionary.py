"""Word lists: a unit gets the category with most matches."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django import forms
from django.core.management.base import CommandParser

import scoring
from annotate.codebook.models import Question
from annotate.files.text import decode, read_yaml
from annotate.methods.kind import Kind, Settings, SettingsForm
from annotate.methods.models import Prediction
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text

Status = Prediction.Status
_UNDECIDED = {scoring.NO_MATCH: Status.NO_MATCH.value, scoring.TIED: Status.TIE.value}


class DictionarySettings(SettingsForm):
    words = forms.JSONField()
    otherwise = forms.CharField(label="The category for no match or a tie", required=False)

    @classmethod
    def add_arguments(cls, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--otherwise", metavar="CODE")

    @classmethod
    def from_options(cls, options: dict[str, Any], question: Question) -> Settings:
        text, _ = decode(options["file"].read_bytes(), options["file"].name)
        return {"words": read_yaml(text, options["file"].name), "otherwise": options["otherwise"]}


class DictionaryKind(Kind):
    title = "Dictionary"
    purpose = "Counts the words and phrases of your lists."
    example = "intercoder run debates dictionary words.yaml --name tone-words"
    Form = DictionarySettings

    def __init__(self, task: Task, settings: Settings) -> None:
        super().__init__(task, settings)
        words = {
            str(task.domain.read(name)): entries for name, entries in settings["words"].items()
        }
        self.dictionary, wordless = scoring.Dictionary(words), task.spec.by_code.keys() - words
        self.otherwise = settings["otherwise"] or (wordless.pop() if len(wordless) == 1 else "")

    def predict(self, units: Sequence[Text]) -> Iterator[PredictionRow]:
        counts, codes = (
            self.dictionary.count_array(u.text for u in units),
            self.dictionary.categories,
        )
        winners = self.dictionary.highest(counts).tolist()
        for unit, winner, hits in zip(units, winners, counts.tolist(), strict=True):
            scores = json.dumps(dict(zip(codes, hits, strict=True)))
            if code := codes[winner] if winner >= 0 else self.otherwise:
                yield PredictionRow(
                    unit.unit_id, self.task.category_id(code), Status.OK.value, scores=scores
                )
            else:
                yield PredictionRow(unit.unit_id, None, _UNDECIDED[winner], scores=scores)
