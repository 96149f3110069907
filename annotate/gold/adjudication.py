"""The queue of contested units, and adjudicators' decisions on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from annotate.agreement.discussion import contested
from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.wording import quoted
from annotate.codebook import queries as codebook
from annotate.codebook import values
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.codebook.values import Value
from annotate.coding import blind, notes, ratings, shown
from annotate.coding.models import KnownUnit, Label, Round
from annotate.coding.standing import LEASE
from annotate.coding.votes import Votes, aliases, cast_on, grouped, votes_json
from annotate.corpus.models import Unit
from annotate.corpus.queries import neighbours
from annotate.gold.models import Claim, Verdict
from annotate.projects import audit
from annotate.projects.models import Member

TRAINING_SET, EXAMPLE_SET = "adjudicated", "codebook examples"  # of known units made from verdicts


@dataclass(frozen=True)
class Case:
    unit: Unit
    context: dict[str, str | None]
    votes: Votes
    comments: list[tuple[str, str]]  # each under its author's alias

    def as_json(self) -> dict[str, Any]:
        return {
            "unit": self.unit.key,
            "text": self.unit.text,
            **self.context,
            "votes": votes_json(self.votes),
            "comments": [{"by": author, "text": text} for author, text in self.comments],
        }


class Docket:
    """One question's contested units in some rounds, the most contested first."""

    def __init__(self, question: Question, rounds: Sequence[Round], viewer: Member | None) -> None:
        if viewer is not None:
            blind.before_showing_labels(viewer, rounds)
        self.question, self.labels = question, ratings.for_gold(question, rounds)
        self.contested: list[int] = self.labels.unit_ids[contested(self.labels)].tolist()

    def undecided(self) -> list[int]:
        decided = in_force(self.labels.domain)
        return [unit for unit in self.contested if unit not in decided]

    def claim_next(self, adjudicator: Member) -> Case | None:
        """The unit that they hold, or the first that nobody does. What they put off comes last."""
        contested = set(self.contested)
        with transaction.atomic():
            decided, claims = in_force(self.labels.domain), self.question.claims.all()
            own = list(claims.filter(adjudicator=adjudicator).order_by("expires_at"))
            held, put_off = (
                [c.unit_id for c in own if c.is_put_off == kind] for kind in (False, True)
            )
            taken = {*_live(claims).values_list("unit", flat=True), *put_off}
            in_turn = chain(held, (unit for unit in self.contested if unit not in taken), put_off)
            unit_id = next((u for u in in_turn if u in contested and u not in decided), None)
            if unit_id is None:
                return None
            _claim(self.question, unit_id, adjudicator)
        return self.case(Unit.objects.get(pk=unit_id))

    def claim(self, unit: Unit, adjudicator: Member) -> Case:
        """Any coded unit, also an agreed or a decided one."""
        found = self.case(unit)
        with transaction.atomic():
            _claim(self.question, unit.pk, adjudicator)
        return found

    def case(self, unit: Unit) -> Case:
        positions = np.flatnonzero(self.labels.unit_ids == unit.pk).tolist()
        if not positions:
            raise NotFound(f"The unit {quoted(unit.key)} has no answer to this question here.")
        cast = cast_on(self.labels, positions)[unit.pk]
        written = notes.on_units([unit.pk], self.labels.rounds)[unit.pk]
        names = aliases([*dict(cast), *(note.author_id for note in written)], unit.pk)
        texts = Label.objects.filter(unit=unit, text__isnull=False, for_gold=True)
        comments = [
            (names[note.author_id], f"{note.kind.capitalize()}: {note.text}") for note in written
        ]
        comments += [
            (names[label.coder_id], label.text or "")
            for label in texts
            if label.coder_id in names and label.round_id in [r.pk for r in self.labels.rounds]
        ]
        context = shown.context(*neighbours(unit))
        return Case(unit, context, grouped(self.labels.domain, cast, names), comments)


@transaction.atomic
def decide(
    *, question: Question, unit: Unit, answer: Any, comment: str = "", by: Member | None
) -> Verdict:
    """The answer None marks the unit as truly ambiguous."""
    value = (
        None if answer is None else values.checked_answer(codebook.current_spec(question), answer)
    )
    if not Label.objects.filter(unit=unit, for_gold=True).exists():
        raise Refusal(f"Nobody has coded the unit {quoted(unit.key)}.")
    claims = question.claims.filter(unit=unit)
    _require_free(claims, by)
    last = Verdict.objects.filter(unit=unit, question=question).last()
    if by and last and last.adjudicator_id != by.pk and not claims.filter(adjudicator=by).exists():
        raise Conflict("Someone else has decided this unit. Open it again to change that.")
    claims.delete()
    _follow_in_known_units(question, unit, value)
    # Without the answer, since the log is open to a lead who is still coding blind.
    details = {"unit": unit.key, "question": question.code}
    audit.record(question.project, by.user if by else None, "unit.adjudicated", **details)
    return question.verdicts.create(
        unit=unit,
        answer=values.as_json(value),
        comment=notes.checked_text(comment) if comment.strip() else "",
        adjudicator=by,
    )


def put_off(*, question: Question, unit: Unit, by: Member) -> None:
    """Others can have it. For this adjudicator it goes to the end."""
    own = question.claims.filter(unit=unit, adjudicator=by)
    own.update(is_put_off=True, expires_at=timezone.now())


def latest_verdicts(question: Question) -> QuerySet[Verdict]:
    newest = question.verdicts.values("unit").annotate(newest=Max("pk")).values("newest")
    return (
        Verdict.objects.filter(pk__in=newest)
        .select_related("unit", "adjudicator")
        .prefetch_related("unit__known_copies")
        .order_by("-pk")
    )


def in_force(domain: Domain) -> dict[int, Value | None]:
    """By unit. A decision for a category that has since been split or removed is void."""
    given = dict(domain.question.verdicts.order_by("pk").values_list("unit", "answer"))
    found = {
        unit: a if a is None else domain.merged(values.from_json(a)) for unit, a in given.items()
    }
    return {unit: answer for unit, answer in found.items() if domain.is_current(answer)}


def described(domain: Domain, verdict: Verdict) -> dict[str, Any]:
    """With the answer in words."""
    name = (
        "Ambiguous"
        if verdict.answer is None
        else domain.category(values.from_json(verdict.answer)).name
    )
    uses = {
        copy.set_name
        for copy in verdict.unit.known_copies.all()
        if domain.question.code in copy.answers
    }
    return verdict_json(verdict) | {
        "name": name,
        "is_example": EXAMPLE_SET in uses,
        "is_training": TRAINING_SET in uses,
    }


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "unit": verdict.unit.key,
        "text": verdict.unit.text,
        "answer": verdict.answer,
        "ambiguous": verdict.answer is None,
        "comment": verdict.comment,
        "by": verdict.adjudicator.name if verdict.adjudicator else None,
    }


def _follow_in_known_units(question: Question, unit: Unit, value: Value | None) -> None:
    """A changed decision must not go on being taught."""
    text, chosen = " ".join(unit.text.split()), value if isinstance(value, frozenset) else {value}
    for category in codebook.current_spec(question).categories:
        if text in category.examples and category.code not in chosen:
            raise Conflict(
                f"This unit is an example of {quoted(category.name)}. The project's lead must "
                "first take it out of the codebook."
            )
    for copy in KnownUnit.objects.filter(unit=unit, set_name__in=(TRAINING_SET, EXAMPLE_SET)):
        if copy.answers.pop(question.code, None) is not None:
            copy.answers |= {} if value is None else {question.code: values.as_json(value)}
            copy.save(update_fields=["answers"])


def _live(claims: QuerySet[Claim]) -> QuerySet[Claim]:
    return claims.filter(expires_at__gt=timezone.now())


def _require_free(claims: QuerySet[Claim], but_for: Member | None) -> None:
    if any(claim.adjudicator != but_for for claim in _live(claims)):
        raise Conflict("Another adjudicator has this unit.")


def _claim(question: Question, unit_id: int, adjudicator: Member) -> None:
    _require_free(question.claims.filter(unit=unit_id), adjudicator)
    question.claims.filter(adjudicator=adjudicator, is_put_off=False).delete()
    held = {"adjudicator": adjudicator, "expires_at": timezone.now() + LEASE, "is_put_off": False}
    question.claims.update_or_create(unit_id=unit_id, defaults=held)
