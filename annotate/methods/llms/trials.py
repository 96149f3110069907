"""Before a run: the prompt as it will be sent, its likely cost, and a trial on ten units."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet

from annotate.base.errors import Refusal
from annotate.base.wording import counted, plain
from annotate.codebook.models import Category, Question
from annotate.coding.blind import before_showing_labels
from annotate.corpus.models import Split, Unit
from annotate.gold.queries import rounds_revealed_by
from annotate.methods.llms.endpoints import Endpoint
from annotate.methods.llms.labelling import Forecast, Labeller
from annotate.methods.llms.outcomes import Outcome, Status
from annotate.methods.llms.prompts import Message
from annotate.methods.llms.trial_log import note_trial
from annotate.methods.running import checked_settings
from annotate.methods.runs import checked_method_name
from annotate.methods.task import Task
from annotate.projects.models import Member

KIND = "llm"
TRIAL_UNITS = 10
SECONDS_FOR_A_TRIAL = 60  # where someone waits for a page or a call
_SECONDS_TO_FINISH = 10
_CANDIDATES = 200


@dataclass(frozen=True)
class TriedUnit:
    unit: Unit
    outcome: Outcome
    answer: Category | None
    gold: Category | None

    def as_json(self) -> dict[str, Any]:
        return {
            "unit": self.unit.key,
            "text": self.unit.text,
            "prediction": self.outcome.code,
            "status": self.outcome.status.value,
            "score": self.outcome.probability,
            "reply": self.outcome.raw,
            "gold": self.gold.code if self.gold else None,
        }


@dataclass(frozen=True)
class Preview:
    endpoint: Endpoint
    messages: list[Message]
    forecast: Forecast
    tried: list[TriedUnit]

    @property
    def summary(self) -> str:
        run = self.forecast
        if run.requests:
            sentences = [
                f"A run sends {counted(run.requests, 'text')} to {self.endpoint.url}, "
                f"{self.endpoint.where}. That is about {run.input_tokens:,} tokens in and "
                f"{run.output_tokens:,} out, or far more if the model reasons first."
            ]
        else:
            sentences = ["A run sends nothing, and costs nothing."]
        if run.stored_replies:
            stored = counted(run.stored_replies, "stored reply", "stored replies")
            sentences.append(f"It reuses {stored}.")
        if run.too_long:
            sentences.append(f"It leaves out {counted(run.too_long, 'unit')} as too long.")
        return " ".join(sentences)

    @property
    def warning(self) -> str:
        run = self.forecast
        return run.passes_cap * (
            f"With {run.tokens_spent:,} tokens spent so far, that passes the cap of "
            f"{run.token_cap:,}, so the run would stop unfinished. Raise the cap, or choose "
            "fewer units."
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "sent_to": self.endpoint.url,
            "messages": self.messages,
            "estimate": asdict(self.forecast) | {"passes_cap": self.forecast.passes_cap},
            "units": [unit.as_json() for unit in self.tried],
        }


def preview(
    *, question: Question, on: str, settings: Mapping[str, Any], by: Member | None
) -> Preview:
    """It sends nothing."""
    labeller = Labeller(Task(question, on), checked_settings(KIND, question, settings))
    if labeller.prompt.examples:
        _before_showing_gold(labeller.task, by)
    return _preview(labeller, [])


def try_out(
    *,
    question: Question,
    on: str,
    settings: Mapping[str, Any],
    name: str = "",
    show_gold: bool = False,
    by: Member | None,
) -> Preview:
    """Always on the same units, so that prompts can be compared. A run reuses the replies."""
    task = Task(question, on)
    labeller = Labeller(task, checked_settings(KIND, question, settings))
    name = checked_method_name(name) if show_gold and name else ""
    if show_gold or labeller.prompt.examples:
        _before_showing_gold(task, by)
    gold = _gold_to_show(task) if show_gold else {}
    units = _choose(labeller, gold)
    labeller.forecast()  # so that the cap counts the stored replies
    outcomes = _label(labeller, units, has_deadline=by is not None)
    note_trial(
        question=question,
        name=name,
        sent_to=labeller.endpoint.url,
        gold_of=sorted({unit.document.split for unit in units if unit.pk in gold}),
        by=by.user if by else None,
    )
    late = Outcome(Status.FAILED, "No reply yet. Try again: the replies so far are kept.")
    tried = []
    for unit in units:
        outcome, categories = outcomes.get(unit.text, late), task.domain.by_code
        answer = categories[outcome.code] if outcome.code else None
        tried.append(TriedUnit(unit, outcome, answer, gold.get(unit.pk)))
    return _preview(labeller, tried)


def _preview(labeller: Labeller, tried: list[TriedUnit]) -> Preview:
    unit = _outside_test(labeller.task).first()
    messages = labeller.prompt.messages(unit.text if unit else "(the text of a unit)")
    return Preview(labeller.endpoint, messages, labeller.forecast(), tried)


def _outside_test(task: Task) -> QuerySet[Unit]:
    return task.units.exclude(document__split=Split.TEST)


def _before_showing_gold(task: Task, viewer: Member | None) -> None:
    if viewer is not None:
        before_showing_labels(viewer, rounds_revealed_by(task.release))


def _gold_to_show(task: Task) -> dict[int, Category]:
    """Of the dev split, so that the train split stays unseen; of that only if dev has none."""
    labels = task.release.labels.filter(question=task.question, category__isnull=False)
    for split in (Split.DEV, Split.TRAIN):
        units = task.units.filter(document__split=split).values("pk")
        if found := list(labels.filter(unit__in=units).values_list("unit", "category__code")):
            return {pk: task.domain.category(task.domain.merged(code)) for pk, code in found}
    raise Refusal("None of these units has gold outside the test split. Try it without gold.")


def _choose(labeller: Labeller, gold: Mapping[int, Category]) -> list[Unit]:
    units = _outside_test(labeller.task)
    ids = sorted(gold) or list(units.values_list("pk", flat=True))
    drawn = random.Random(1).sample(ids, min(len(ids), _CANDIDATES))
    found = units.select_related("document").in_bulk(drawn)
    examples = {plain(example.text) for example in labeller.prompt.examples}
    chosen = [found[pk] for pk in drawn if plain(found[pk].text) not in examples][:TRIAL_UNITS]
    if not chosen:
        raise Refusal("There is no unit to try it on, outside the test split and the examples.")
    return chosen


def _label(labeller: Labeller, units: list[Unit], *, has_deadline: bool) -> dict[str, Outcome]:
    deadline, texts = time.monotonic() + SECONDS_FOR_A_TRIAL, [unit.text for unit in units]

    def check_time() -> None:
        if has_deadline and time.monotonic() > deadline:
            raise TimeoutError

    if has_deadline:
        labeller.replies.seconds_to_finish = _SECONDS_TO_FINISH
    outcomes: dict[str, Outcome] = {}
    with suppress(TimeoutError):
        outcomes.update(labeller.label(texts, check_time))
    return outcomes
