"""Marks answers to units whose right answers are known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q

from annotate.base.errors import Refusal
from annotate.codebook import values
from annotate.codebook.spec import MEASURED, ONE_CATEGORY, Codebook, QuestionSpec
from annotate.codebook.values import Value
from annotate.coding.models import Assignment, KnownUnit, Round
from annotate.projects.models import Member


@dataclass(frozen=True)
class Mark:
    """One coder's result in a training round, or on a round's checks."""

    round: Round
    n_answered: int = 0
    n_right: int = 0

    @property
    def is_final(self) -> bool:
        return self.round.is_training and self.n_answered >= self.round.n_units

    @property
    def has_passed(self) -> bool:
        return self.is_final and 100 * self.n_right >= self.round.pass_mark * self.n_answered

    @property
    def has_failed(self) -> bool:
        return self.is_final and not self.has_passed

    @property
    def outcome(self) -> str | None:
        return "passed" if self.has_passed else "failed" if self.has_failed else None

    @property
    def in_words(self) -> str:
        score = f"You got {self.n_right} of {self.n_answered} right."
        if not self.round.pass_mark:
            return f"{score} That was the whole training."
        needed = -(-self.round.pass_mark * self.n_answered // 100)
        return f"{score} You have passed." if self.has_passed else f"{score} A pass needs {needed}."


def marks(round: Round, **conditions: Any) -> dict[int, Mark]:
    """By member id."""
    if not round.known_set:
        return {}
    marked = Assignment.objects.filter(
        coder__in=round.seats.filter(**conditions).values("coder"),
        known__isnull=False,
        is_correct__isnull=False,
    )
    found = marked.values_list("round", "coder").annotate(
        n=Count("pk"), right=Count("pk", Q(is_correct=True))
    )
    return {coder: Mark(round, n, right) for pk, coder, n, right in found if pk == round.pk}


def mark_of(round: Round, coder: Member) -> Mark:
    return marks(round, coder=coder).get(coder.pk, Mark(round))


def right_answers(known: KnownUnit, codebook: Codebook) -> dict[str, Value]:
    """In the terms of this version. An answer that it no longer allows is left out."""
    found: dict[str, Value] = {}
    for code, answer in known.answers.items():
        question = codebook.by_code.get(code)
        if question and question.type in MEASURED:
            try:
                found[code] = values.checked_answer(question, _merged(question, answer))
            except Refusal:
                continue
    # An answer to a question that only one earlier answer shows implies that answer.
    for question in reversed(codebook.questions):
        for code, shown_for in question.show_if.items() if question.code in found else ():
            if len(shown_for) == 1 and codebook.by_code[code].type in ONE_CATEGORY:
                found.setdefault(code, shown_for[0])
    return {
        question.code: found[question.code]
        for question in codebook.questions
        if question.code in found
    }


def is_correct(known: KnownUnit, codebook: Codebook, answers: Mapping[str, Value]) -> bool:
    return all(answers.get(code) == right for code, right in right_answers(known, codebook).items())


def _merged(question: QuestionSpec, answer: Any) -> Any:
    if isinstance(answer, list):
        return [_merged(question, code) for code in answer]
    return next((c.code for c in question.categories if answer in c.merges), answer)
