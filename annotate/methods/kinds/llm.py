"""A language model on an OpenAI-compatible endpoint, which is given the coders' codebook."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotate.base.errors import Refusal
from annotate.files.typesetting import FigureTable
from annotate.methods.kind import Kind, Settings
from annotate.methods.llms.endpoints import URL_VARIABLE, every_endpoint
from annotate.methods.llms.forms import LlmSettings
from annotate.methods.llms.labelling import Labeller
from annotate.methods.llms.outcomes import Outcome
from annotate.methods.llms.prompts import from_codebook
from annotate.methods.llms.tables import run_tables
from annotate.methods.llms.trial_log import splits_shown_in_trials
from annotate.methods.models import Run
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text


class LlmKind(Kind):
    title = "LLM"
    purpose = "A language model reads your codebook and codes each unit."
    place = 30
    example = "intercoder run debates llm --model llama3.2 --on gold --name llama"
    Form = LlmSettings
    page = "llm"
    is_slow = True
    incidental = ("token_cap", "concurrency", "timeout", "repeat")

    def __init__(self, task: Task, settings: Settings) -> None:
        super().__init__(task, settings)
        self.labeller = Labeller(task, settings)
        task.seen_splits |= splits_shown_in_trials(task.question)
        self.total, self.done = self.labeller.forecast().units, 0

    def predict(self, units: Sequence[Text]) -> Iterator[PredictionRow]:
        ids_of = defaultdict(list)
        for unit in units:
            ids_of[unit.text].append(unit.unit_id)
        self.task.note_seen(self.labeller.prompt.quoted_among(ids_of))
        try:
            for text, outcome in self.labeller.label(ids_of, self._report):
                self.done += len(ids_of[text])
                yield from (self._row(unit_id, outcome) for unit_id in ids_of[text])
        except Refusal as refusal:
            if not self.labeller.replies.tokens_stored:
                raise
            raise Refusal(
                f"{refusal}\nThe run stopped after {self.done:,} of {self.total:,} units. "
                "The replies so far are kept, and are not paid for again."
            ) from None

    def details(self) -> dict[str, Any]:
        is_codebook = (
            self.settings["instructions"].split() == from_codebook(self.task.question).split()
        )
        return self.labeller.details() | {"instructions_are_this_codebook": is_codebook}

    @classmethod
    def unavailable(cls) -> str:
        if every_endpoint():
            return ""
        return (
            "This server has no LLM endpoint yet. Its operator adds one on the Server page, "
            f"with “intercoder endpoint add”, or in {URL_VARIABLE}."
        )

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        return run_tables(run)

    def _report(self) -> None:
        self.task.progress(self.done, self.total)

    def _row(self, unit_id: int, outcome: Outcome) -> PredictionRow:
        return PredictionRow(
            unit_id,
            self.task.category_id(outcome.code) if outcome.code else None,
            outcome.status.value,
            outcome.probability,
            json.dumps(outcome.probabilities) if outcome.probabilities else None,
            outcome.raw,
        )
