"""What a method is given: a question, units, and gold to learn from, of which it keeps account."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from annotate.base.errors import Refusal
from annotate.base.staging import Progress, no_progress
from annotate.base.wording import plain
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.corpus import queries as corpus
from annotate.corpus.models import Split, Unit
from annotate.gold import queries as gold
from annotate.gold.models import Release

CORPUS, GOLD, SAMPLE = "corpus", "gold", "sample:"  # what a run is on; a sample's name follows


class Text(NamedTuple):
    unit_id: int
    document_id: int
    text: str


class Example(NamedTuple):
    unit_id: int
    document_id: int
    text: str
    code: str  # of its gold category, as merged now


class Task:
    def __init__(
        self, question: Question, on: str = CORPUS, progress: Progress = no_progress
    ) -> None:
        self.question, self.project, self.on = question, question.project, on
        self.domain, self.spec = Domain(question), codebook.current_spec(question)
        self.progress = progress  # call it often in long work: it raises when that is cancelled
        self.seen_splits: set[str] = set()
        self.learnt_from: Release | None = None
        self.shown_texts: set[str] = set()

    @cached_property
    def release(self) -> Release:
        return gold.get_release(self.project, None, self.question)

    @cached_property
    def units(self) -> QuerySet[Unit]:
        """Those that the run is on. An excluded unit never is, so it is sent nowhere."""
        units = corpus.units(self.project).filter(excluded=False)
        if self.on == GOLD:
            labels = self.release.labels.filter(question=self.question)
            return units.filter(pk__in=labels.values("unit"))
        if self.on.startswith(SAMPLE):
            sample = corpus.get_sample(self.project, self.on.removeprefix(SAMPLE))
            return units.filter(pk__in=sample.drawn.values("unit"))
        if self.on != CORPUS:
            raise Refusal(f"A run is on {CORPUS}, {GOLD} or {SAMPLE}NAME.")
        return units

    def texts(self, at_once: int) -> Iterator[list[Text]]:
        found, last = self.units.values_list("pk", "document", "text"), 0
        while chunk := list(map(Text._make, found.filter(pk__gt=last)[:at_once])):
            last = chunk[-1].unit_id
            yield chunk

    def gold(self, *splits: Split, release: int | None = None) -> list[Example]:
        """Gold to learn from. The run will not be judged on these splits."""
        if Split.TEST in splits:
            raise ValueError("The test split is for judging alone.")
        examples = self._examples(splits, gold.get_release(self.project, release, self.question))
        self.seen_splits |= {split.value for split in splits}
        return examples

    def gold_to_cross_validate(self) -> list[Example]:
        """All of it. The caller sees to it that no unit is scored by a model that saw it."""
        return self._examples(Split, self.release)

    def note_seen(self, texts: Iterable[str]) -> None:
        """These came with their answers, so the run is not judged on units that have them."""
        self.shown_texts.update(map(plain, texts))

    def category_id(self, code: str) -> int:
        return self.domain.by_code[code].pk

    def _examples(self, splits: Iterable[Split], release: Release) -> list[Example]:
        self.learnt_from = release
        labels = release.labels.filter(
            question=self.question, category__isnull=False, unit__document__split__in=list(splits)
        )
        found = (
            labels.filter(unit__excluded=False)
            .order_by("unit")
            .values_list("unit", "unit__document", "unit__text", "category__code")
        )
        examples = (
            Example(pk, document, text, str(self.domain.merged(code)))
            for pk, document, text, code in found
        )
        return [example for example in examples if example.code in self.spec.by_code]
