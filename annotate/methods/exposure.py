"""Keeps account of the gold that a method, or whoever revises it, has seen."""

from collections.abc import Collection, Iterable

from django.db import transaction

from annotate.base import sql
from annotate.base.wording import plain
from annotate.codebook.models import Question
from annotate.corpus import queries as corpus
from annotate.gold.models import GoldLabel
from annotate.methods.models import Method, Run


@transaction.atomic
def note_errors_listed(method: Method, splits: Iterable[str]) -> None:
    method.refresh_from_db(fields=["listed_splits"])
    method.listed_splits = sorted({*method.listed_splits, *splits})
    method.save(update_fields=["listed_splits"])


def inherited_splits(method: Method, last: Run | None, *, is_revision: bool) -> set[str]:
    """What its next run has seen before it starts. Tuned values can be typed in again."""
    listed = method.listed_splits if is_revision or last is None else []
    return {*listed, *(last.seen_splits if last else [])}


def pass_on(run: Run, name: str, *, is_revision: bool) -> None:
    """To a method that is made from this run's settings under another name."""
    heir, _ = Method.objects.get_or_create(question=run.method.question, name=name)
    note_errors_listed(heir, inherited_splits(run.method, run, is_revision=is_revision))


def seen_elsewhere(
    question: Question, splits: Collection[str], shown: Collection[str], unit_ids: Iterable[int]
) -> list[int]:
    """Those outside the seen splits that repeat a text of their gold, or one that was `shown`."""
    labels = GoldLabel.objects.filter(question=question, unit__document__split__in=splits)
    units = corpus.units(question.project)
    seen = units.filter(pk__in=labels.values("unit")).values_list("text", flat=True)
    texts = {*shown, *map(plain, seen)}
    if not texts:
        return []
    others = units.exclude(document__split__in=splits).values_list("pk", "text")
    found = (row for ids in sql.chunks(unit_ids) for row in others.filter(pk__in=ids))
    return [pk for pk, text in found if plain(text) in texts]
