"""A model's agreement with itself: each run counts as one coder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import scoring
from annotate.agreement.variants import on_scale
from annotate.base import sql
from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import counted, listed, quoted
from annotate.codebook.domain import Domain, Scale
from annotate.codebook.models import Question
from annotate.files.typesetting import FigureTable
from annotate.methods.llms.trials import KIND
from annotate.methods.models import Run


@dataclass(frozen=True)
class Stability:
    runs: dict[str, Run]
    level: str
    alpha: scoring.Estimate
    alpha_nominal: scoring.Estimate
    percent_agreement: scoring.Estimate
    notes: list[str]

    @property
    def table(self) -> FigureTable:
        columns = ["Run", "Model", "Prompt", "Repeat", "Temperature", "Units", "Answered"]
        prompts = list(dict.fromkeys(map(_prompt, self.runs.values())))
        rows = [
            (
                *(label, run.settings["model"], prompts.index(_prompt(run)) + 1),
                *(run.settings["repeat"], _temperature(run), run.n_predictions, run.n_answered),
            )
            for label, run in self.runs.items()
        ]
        return FigureTable("runs", "The runs", columns, rows)

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": list(self.runs),
            "level": self.level,
            "n_units": self.alpha.n,
            "alpha": self.alpha.as_json(),
            "alpha_nominal": self.alpha_nominal.as_json(),
            "percent_agreement": self.percent_agreement.as_json(),
            "notes": self.notes,
        }


def llm_runs(question: Question) -> dict[str, Run]:
    """A method's newest run goes by its name, and an earlier one by NAME@1, NAME@2 ..."""
    found = Run.objects.filter(method__question=question, kind=KIND, is_removed=False)
    runs = list(found.select_related("method").order_by("pk"))
    totals, numbers, labelled = Counter(run.method_id for run in runs), Counter[int](), {}
    for run in runs:
        numbers[run.method_id] += 1
        number = numbers[run.method_id]
        labelled[run.method.name + f"@{number}" * (number < totals[run.method_id])] = run
    return labelled


def usual_choice(runs: dict[str, Run]) -> list[str]:
    """Those of the model that was run last; of runs that share their replies, the newest."""
    models = [run.settings["model"] for run in runs.values()]
    same_model = {label: run for label, run in runs.items() if run.settings["model"] == models[-1]}
    return list({run.details["fingerprint"]: label for label, run in same_model.items()}.values())


def self_agreement(question: Question, labels: Sequence[str] = ()) -> Stability:
    runs, domain = _chosen(question, labels), Domain(question)
    every, scale = _ratings(domain, runs)
    measured = on_scale(every, scale, question.type)
    nominal = scoring.alpha(every, level="nominal")
    alpha = scoring.alpha(measured, level=question.type)
    notes = []
    if missing := sum(run.n_predictions - run.n_answered for run in runs.values()):
        notes.append(
            f"Predictions without an answer ({missing:,}) are left out, as units that a coder "
            "skipped would be. A unit counts if at least two runs answered it."
        )
    if off := len(every.label) - len(measured.label):
        notes.append(f"Ordinal α leaves out {counted(off, 'answer')} off the scale.")
    if len({run.settings["model"] for run in runs.values()}) > 1:
        notes.append("These runs are of different models, so this is agreement between models.")
    elif len({(_prompt(run), _temperature(run)) for run in runs.values()}) == 1 and (
        _temperature(next(iter(runs.values()))) == 0
    ):
        notes.append(
            "One prompt at temperature 0 is expected to agree with itself. "
            "Reworded instructions are the harder test."
        )
    return Stability(runs, question.type, alpha, nominal, scoring.percent_agreement(every), notes)


def _chosen(question: Question, labels: Sequence[str]) -> dict[str, Run]:
    known = llm_runs(question)
    if unknown := [quoted(label) for label in labels if label not in known]:
        names = listed(known) or "none"
        raise NotFound(f"There is no LLM run {listed(unknown)}. The runs are: {names}.")
    runs = {label: known[label] for label in labels or usual_choice(known)}
    advice = "Run it again with another repeat number, or with reworded instructions."
    if len(runs) < 2:
        raise Refusal(f"Agreement needs at least two runs of the model. {advice}")
    for (one, first), (other, second) in combinations(runs.items(), 2):
        if first.details["fingerprint"] == second.details["fingerprint"]:
            raise Refusal(
                f"{quoted(one)} and {quoted(other)} share their stored replies, "
                f"so their agreement says nothing. {advice}"
            )
    return runs


def _ratings(domain: Domain, runs: dict[str, Run]) -> "tuple[scoring.Ratings, Scale]":
    import numpy as np

    columns = [
        sql.integer_columns(run.predictions.exclude(category=None), "unit_id", "category_id")
        for run in runs.values()
    ]
    unit_ids, unit = np.unique(np.concatenate([ids for ids, _ in columns]), return_inverse=True)
    coder = np.repeat(np.arange(len(runs)), [len(ids) for ids, _ in columns])
    answers = domain.merged_ids(np.concatenate([ids for _, ids in columns]))
    scale = domain.scale_of_ids(np.unique(answers).tolist())
    label = scale.positions(answers)
    return scoring.Ratings(unit, coder, label, unit_ids.tolist(), list(runs), scale.codes), scale


def _prompt(run: Run) -> tuple[str, str]:
    return run.settings["instructions"], str(run.details["example_units"])


def _temperature(run: Run) -> float | None:
    is_rejected = "temperature" in run.details["options_that_the_server_rejected"]
    return None if is_rejected else float(run.settings["temperature"])
