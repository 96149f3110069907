"""The side of a comparison that is taken as true, and a method's answers lined up beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotate.base import sql
from annotate.base.errors import Refusal
from annotate.base.wording import counted, listed
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.coding.models import Round
from annotate.corpus.models import Split
from annotate.gold import queries as gold
from annotate.gold.models import CONTESTED, Release
from annotate.methods import queries as methods
from annotate.methods.models import Run
from annotate.methods.runs import GOLD
from scoring.arrays import Floats, Integers

ALL_SPLITS = "all"
NO_ANSWER, NOT_RUN = 0, -1  # in place of a category's id


@dataclass(frozen=True)
class Choice:
    """What a page, a request or a command asks for. Whatever is left out has a default."""

    reference: str | None = None  # "gold", or a method
    release: int | str | None = None
    splits: str | None = None  # "all", or some of "train,dev,test"

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        return cls(values.get("reference"), values.get("release"), values.get("splits"))


@dataclass(frozen=True, eq=False)
class Reference:
    domain: Domain
    release: Release | None
    run: Run | None
    splits: list[str]
    unit_ids: Integers  # sorted
    category_ids: Integers
    ties: dict[int, list[int]]  # unit id → the category id of each vote
    n_seen: int = 0  # units left out since a method has seen their text with its answer
    n_excluded: int = 0  # left out since they are excluded from the corpus
    weights: Floats | None = None  # of its units and then its ties, if they were sampled unequally

    @property
    def question(self) -> Question:
        return self.domain.question

    @property
    def key(self) -> str:
        return self.run.method.name if self.run else GOLD

    @property
    def name(self) -> str:
        name = f"gold release {self.release.number}" if self.release else self.key
        if len(self.splits) < len(Split):
            name += f", {' and '.join(self.splits)} split"
        reasons = {
            "whose text a method has seen": self.n_seen,
            "excluded from the corpus": self.n_excluded,
        }
        less = [f"{counted(n, 'unit')} {why}" for why, n in reasons.items() if n]
        return f"{name}, less {' and '.join(less)}" if less else name

    @cached_property
    def warning(self) -> str:
        return gold.outdated_gold(self.release, self.domain) if self.release else ""

    @property
    def rounds(self) -> list[Round]:
        """Those whose labels it reveals."""
        return gold.rounds_revealed_by(self.release) if self.release else []

    @property
    def splits_choice(self) -> str:
        return ALL_SPLITS if len(self.splits) == len(Split) else ",".join(self.splits)

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question.code,
            "reference": self.key,
            "reference_name": self.name,
            "release": self.release.number if self.release else None,
            "splits": self.splits,
            "n_reference": len(self.unit_ids),
            "n_ties": len(self.ties),
            "weighted": self.weights is not None,
            "warning": self.warning or None,
        }


def load_reference(question: Question, choice: Choice, judged: Sequence[Run]) -> Reference:
    """By default, on the splits that none of the judged runs could have learnt from."""
    domain = Domain(question)
    if choice.reference and choice.reference != GOLD:
        run, splits = methods.get_run(question, choice.reference), _splits(choice.splits, [])
        answers = _in_unit_order(domain, run.predictions.filter(_within(splits)))
        return Reference(domain, None, run, splits, *answers, ties={})
    release = gold.get_release(question.project, choice.release, question)
    splits = _splits(choice.splits, judged)
    labels = release.labels.filter(_within(splits), question=question)
    if n_excluded := labels.filter(unit__excluded=True).count():
        labels = labels.filter(unit__excluded=False)
    seen = _shown_to_a_method(question, labels)
    labels = labels.exclude(unit__in=seen)
    is_unequal = (
        len(set(labels.exclude(probability=None).values_list("probability").distinct()[:2])) > 1
    )
    if is_unequal:  # a hand-picked unit stands for no others
        labels = labels.exclude(probability=None)
    tied = labels.filter(decision__in=CONTESTED).values_list("unit", "votes")
    ties = {
        unit: [domain.by_code[str(domain.merged(code))].pk for _, code in votes]
        for unit, votes in tied
    }
    units, categories = _in_unit_order(domain, labels)
    weights = None
    if is_unequal:
        chance = dict(labels.values_list("unit", "probability"))
        weights = 1 / np.array([chance[unit] for unit in (*units.tolist(), *ties)], dtype=float)
    return Reference(
        domain, release, None, splits, units, categories, ties, len(seen), n_excluded, weights
    )


def _shown_to_a_method(question: Question, labels: QuerySet[Any]) -> list[int]:
    """To any of them, so that a method's own page has the figures of the comparison."""
    runs = methods.current_runs(question.project, question)
    units = labels.values_list("unit", flat=True)
    shown = {pk for run in runs for pk in run.seen_units}
    return [pk for ids in sql.chunks(shown) for pk in units.filter(unit__in=ids)]


def _within(splits: list[str]) -> Q:
    return Q(unit__document__split__in=splits) if len(splits) < len(Split) else Q()


def _in_unit_order(domain: Domain, answers: QuerySet[Any]) -> tuple[Integers, Integers]:
    units, categories = sql.integer_columns(
        answers.exclude(category=None), "unit_id", "category_id"
    )
    order = np.argsort(units)
    return units[order], domain.merged_ids(categories[order])


def answers_on(domain: Domain, run: Run, unit_ids: Integers) -> Integers:
    """For each of these units the category id that the run gave, or NO_ANSWER, or NOT_RUN."""
    predictions = run.predictions.annotate(answer=Coalesce("category", NO_ANSWER))
    if len(unit_ids) <= sql.IDS_PER_QUERY:  # little gold in a large corpus is the usual case
        predictions = predictions.filter(unit__in=unit_ids.tolist())
    units, answers = sql.integer_columns(predictions, "unit_id", "answer")
    by_unit = np.full(max(units.max(initial=0), unit_ids.max(initial=0)) + 1, NOT_RUN)
    by_unit[units] = answers
    return domain.merged_ids(by_unit[unit_ids])


def _splits(asked: str | None, judged: Sequence[Run]) -> list[str]:
    if not asked:
        # One that has seen every split has no fair figure. It is marked, and the rest keep theirs.
        fair = (run.seen_splits for run in judged if len(run.seen_splits) < len(Split))
        seen = {split for splits in fair for split in splits}
        return [split for split in Split.values if split not in seen] or Split.values
    names = Split.values if asked == ALL_SPLITS else asked.split(",")
    if not set(names) <= set(Split.values):
        raise Refusal(f"Choose {ALL_SPLITS}, or one or more of the splits {listed(Split.values)}.")
    return [split for split in Split.values if split in names]
