"""What a report is made from. A sheet has only labels; a project's rounds know more."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from django.db.models import F, IntegerField
from django.db.models.functions import Cast

import scoring
from annotate.base import sql
from annotate.codebook.models import Question
from annotate.codebook.queries import Scale
from annotate.coding import blind, ratings
from annotate.coding.models import Round, Submission
from annotate.corpus import queries as corpus
from annotate.corpus.filters import metadata_value
from annotate.corpus.models import Unit
from annotate.projects.models import Member
from scoring.arrays import Floats, Integers

MAX_ROUNDS_COMPARED = 10

Groups = dict[str, list[int]]  # a name → the positions of its units


@dataclass(frozen=True, eq=False)
class Source:
    question: str
    prompt: str
    level: str
    origin: list[str]  # the names of its rounds, or of its file
    ratings: scoring.Ratings
    scale: Scale
    notes: Sequence[str]

    def units_at(self, positions: Sequence[int]) -> list[Unit]:
        raise NotImplementedError

    def columns(self) -> list[str]:
        """Of metadata."""
        raise NotImplementedError

    def values_of(self, column: str) -> Sequence[str]:
        """One for each unit."""
        raise NotImplementedError

    def groups(self, column: str) -> Groups:
        groups = defaultdict(list)
        for position, value in enumerate(self.values_of(column)):
            groups[value or "(empty)"].append(position)
        return groups

    def arrival(self) -> Integers | None:
        """For each label, a number that grows with the time at which it was given."""
        return None

    def seconds(self) -> tuple[Integers, Floats]:
        """The coder's position and the time taken, for each unit that was timed."""
        return np.zeros(0, dtype=np.int64), np.zeros(0)

    def rounds_in_order(self) -> Iterator[tuple[str, scoring.Ratings]]:
        return iter(())

    def before_showing_labels(self) -> None:
        pass

    def may_show_examples(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class RoundSource(Source):
    labels: ratings.RoundLabels
    viewer: Member | None  # None on the command line

    @classmethod
    def load(cls, question: Question, rounds: Sequence[Round], viewer: Member | None) -> Self:
        labels = ratings.for_reliability(question, rounds)
        about = (question.code, question.prompt, question.type, [round.name for round in rounds])
        return cls(*about, labels.ratings, labels.scale, (), labels, viewer)

    def units_at(self, positions: Sequence[int]) -> list[Unit]:
        ids = self.labels.unit_ids[list(positions)].tolist()
        return list(map(corpus.units_by_id(ids).__getitem__, ids))

    def columns(self) -> list[str]:
        return [column.name for column in corpus.columns(self.labels.question.project)]

    def values_of(self, column: str) -> Sequence[str]:
        key = corpus.get_column(corpus.columns(self.labels.question.project), column).key
        values: dict[int, str] = {}
        for ids in sql.chunks(self.labels.unit_ids.tolist()):
            values.update(Unit.objects.filter(pk__in=ids).values_list("pk", metadata_value(key)))
        return [values[pk] for pk in self.labels.unit_ids.tolist()]

    def arrival(self) -> Integers | None:
        is_imported = any(round.file_name for round in self.labels.rounds)
        return None if is_imported else self.labels.label_ids

    def seconds(self) -> tuple[Integers, Floats]:
        first_answers = Submission.objects.filter(
            assignment__round__in=[round for round in self.labels.rounds if not round.file_name],
            revises=None,
            seconds__isnull=False,
        ).annotate(
            coder=F("assignment__coder"), milliseconds=Cast(F("seconds") * 1000, IntegerField())
        )
        coder, milliseconds = sql.integer_columns(first_answers, "coder", "milliseconds")
        position = np.full(max([coder.max(initial=0), *self.labels.coder_ids]) + 1, -1)
        position[self.labels.coder_ids] = np.arange(len(self.labels.coder_ids))
        return position[coder], milliseconds / 1000

    def rounds_in_order(self) -> Iterator[tuple[str, scoring.Ratings]]:
        question = self.labels.question
        for round in reversed(question.project.rounds.order_by("-pk")[:MAX_ROUNDS_COMPARED]):
            is_this = [round] == list(self.labels.rounds)
            given = self.ratings if is_this else ratings.for_reliability(question, [round]).ratings
            if len(given.label):
                yield round.name, given

    def before_showing_labels(self) -> None:
        if self.viewer is not None:
            blind.before_showing_labels(self.viewer, self.labels.rounds)

    def may_show_examples(self) -> bool:
        return self.viewer is None or blind.has_nothing_to_lose(self.viewer, self.labels.rounds)
