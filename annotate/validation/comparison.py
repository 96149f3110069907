"""Methods side by side against one reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import scoring
from annotate.base.errors import NotFound
from annotate.codebook.domain import Scale
from annotate.codebook.models import Question
from annotate.methods import queries as methods
from annotate.methods.models import Run
from annotate.validation.reference import NOT_RUN, Choice, Reference, answers_on, load_reference

_OVERALL = (
    *("accuracy", "accuracy_answered", "accuracy_with_ties"),
    *("baseline", "macro_f1", "kappa", "alpha"),
)


@dataclass(frozen=True, eq=False)
class MethodResult:
    run: Run
    figures: scoring.Validation
    coverage: float | None  # the share of the reference's units that it answered
    is_complete: bool  # it ran on all of them
    has_seen_reference: bool

    @property
    def name(self) -> str:
        return self.run.method.name

    @property
    def n_failed(self) -> int:
        return int(self.figures.failed.sum())

    def as_json(self) -> dict[str, Any]:
        figures = self.figures
        return {
            "n": figures.n,
            "coverage": self.coverage,
            "is_complete": self.is_complete,
            "has_seen_reference": self.has_seen_reference,
            "confusion": figures.confusion.tolist(),
            "failed": figures.failed.tolist(),
            **{name: getattr(figures, name).as_json() for name in _OVERALL},
            "by_category": {
                scores.category: {
                    "n_reference": scores.recall.n,
                    "n_predicted": scores.precision.n,
                    "precision": scores.precision.as_json(),
                    "recall": scores.recall.as_json(),
                    "f1": scores.f1.as_json(),
                }
                for scores in figures.by_category
            },
        }


@dataclass(frozen=True, eq=False)
class Comparison:
    reference: Reference
    scale: Scale
    results: list[MethodResult]  # the most accurate first, but flattered and incomplete ones last

    def as_json(self) -> dict[str, Any]:
        return {
            **self.reference.as_json(),
            "level": self.reference.question.type,
            "categories": self.scale.codes,
            "methods": {result.name: result.as_json() for result in self.results},
        }


def compare(question: Question, choice: Choice, only: Sequence[str] = ()) -> Comparison:
    runs = [methods.get_run(question, name) for name in only] or [
        run
        for run in methods.current_runs(question.project, question)
        if run.method.name != choice.reference
    ]
    reference = load_reference(question, choice, runs)
    if not runs:
        raise NotFound("There is no method to compare yet. Run one, or import predictions.")
    n = len(reference.unit_ids)
    units = np.concatenate([reference.unit_ids, np.array(list(reference.ties), dtype=np.int64)])
    answers = [answers_on(reference.domain, run, units) for run in runs]
    used = np.unique(np.concatenate([reference.category_ids, *(given[:n] for given in answers)]))
    scale = reference.domain.scale_of_ids(used.tolist())
    results = []
    for run, given in zip(runs, answers, strict=True):
        ran = given[:n] != NOT_RUN
        on_ties = zip(reference.ties.values(), given[n:].tolist(), strict=True)
        figures = scoring.validate(
            scale.positions(reference.category_ids[ran]),
            scale.positions(given[:n][ran]),  # NO_ANSWER has the position scoring.FAILED
            scale.codes,
            level=question.type,
            off_scale=scale.off_scale,
            tie_shares=[votes.count(a) / len(votes) for votes, a in on_ties if a != NOT_RUN],
            weights=None if reference.weights is None else reference.weights[given != NOT_RUN],
        )
        results.append(
            MethodResult(
                run=run,
                figures=figures,
                coverage=figures.accuracy_answered.n / n if n else None,
                is_complete=figures.n == n,
                has_seen_reference=bool(
                    reference.release and {*run.seen_splits} & {*reference.splits}
                ),
            )
        )
    results.sort(
        key=lambda result: (
            result.has_seen_reference,
            not result.is_complete,
            -(result.figures.accuracy.value or 0),
        )
    )
    return Comparison(reference, scale, results)
