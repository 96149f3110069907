"""What a report is made from. A sheet has only labels; a project's rounds know more."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

import scoring
from annotate.agreement.variants import Variant, level_of, variants
from annotate.base import sql
from annotate.base.errors import Refusal
from annotate.codebook.domain import Scale
from annotate.codebook.models import Question
from annotate.coding import blind, marking, ratings
from annotate.coding.models import Assignment, Round
from annotate.corpus import queries as corpus
from annotate.corpus.filters import metadata_value
from annotate.corpus.models import Unit
from annotate.projects.models import Member
from annotate.projects.queries import member_names
from scoring.agreement.ratings import as_set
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

    @property
    def names(self) -> dict[str, str]:
        """Of the codebook's categories by code, in its order."""
        return {}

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

    def rounds_in_order(self) -> Iterator[tuple[str, scoring.Ratings, Scale]]:
        return iter(())

    def retests(self) -> scoring.Ratings | None:
        return None

    def checks(self) -> dict[str, tuple[int, int]]:
        """By coder, how many checks they got right and how many they answered."""
        return {}

    def variants(self, level: str) -> list[Variant]:
        return []

    def before_showing_labels(self) -> None:
        pass

    def may_show_examples(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class RoundSource(Source):
    labels: ratings.RoundLabels
    viewer: Member | None  # None on the command line

    @classmethod
    def load(
        cls,
        question: Question,
        rounds: Sequence[Round],
        viewer: Member | None,
        *,
        by_parent: bool = False,
    ) -> Self:
        if by_parent and not question.categories.exclude(parent="").exists():
            raise Refusal(f"The categories of “{question.code}” have no parents.")
        labels = ratings.for_reliability(question, rounds, ratings.Lens(by_parent=by_parent))
        level = level_of(question.type)
        about = (question.code, question.prompt, level, [round.name for round in rounds])
        return cls(*about, labels.ratings, labels.scale, (), labels, viewer)

    @property
    def names(self) -> dict[str, str]:
        if self.labels.lens.by_parent:
            return {}
        used = {code for chosen in self.ratings.categories for code in as_set(chosen)}
        known = self.labels.domain.by_code.items()
        return {code: c.name for code, c in known if code in used or not c.archived}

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
        timed = Assignment.objects.filter(
            round__in=[round for round in self.labels.rounds if not round.file_name],
            milliseconds__isnull=False,
        )
        coder, milliseconds = sql.integer_columns(timed, "coder_id", "milliseconds")
        position = np.full(max([coder.max(initial=0), *self.labels.coder_ids]) + 1, -1)
        position[self.labels.coder_ids] = np.arange(len(self.labels.coder_ids))
        return position[coder], milliseconds / 1000

    def rounds_in_order(self) -> Iterator[tuple[str, scoring.Ratings, Scale]]:
        question = self.labels.question
        for round in reversed(
            question.project.rounds.filter(is_training=False).order_by("-pk")[:MAX_ROUNDS_COMPARED]
        ):
            is_this = [round] == list(self.labels.rounds)
            found = (
                self.labels
                if is_this
                else ratings.for_reliability(question, [round], self.labels.lens)
            )
            if len(found.ratings.label):
                yield round.name, found.ratings, found.scale

    def retests(self) -> scoring.Ratings | None:
        return ratings.retests(self.labels)

    def checks(self) -> dict[str, tuple[int, int]]:
        names, found = member_names(self.labels.question.project), dict[str, tuple[int, int]]()
        for pk, mark in (item for r in self.labels.rounds for item in marking.marks(r).items()):
            right, answered = found.get(names[pk], (0, 0))
            found[names[pk]] = right + mark.n_right, answered + mark.n_answered
        return dict(sorted(found.items()))

    def variants(self, level: str) -> list[Variant]:
        return list(variants(self.labels, level))

    def before_showing_labels(self) -> None:
        if self.viewer is not None:
            blind.before_showing_labels(self.viewer, self.labels.rounds)

    def may_show_examples(self) -> bool:
        return self.viewer is None or blind.has_nothing_to_lose(self.viewer, self.labels.rounds)
