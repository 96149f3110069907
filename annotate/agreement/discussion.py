"""A closed round's disagreements, for its coders to talk over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import scoring
from annotate.base.errors import Forbidden, NotFound
from annotate.codebook.models import Question
from annotate.coding import blind, notes, ratings
from annotate.coding.models import Note, Round
from annotate.coding.votes import Votes, aliases, cast_on, grouped, votes_json
from annotate.corpus.models import Unit
from annotate.corpus.queries import units_by_id
from annotate.projects import access
from annotate.projects.models import Member


@dataclass(frozen=True)
class Thread:
    unit: Unit
    votes: Votes
    comments: list[tuple[str, str]]  # each with its author

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.unit.pk,
            "text": self.unit.text,
            "labels": votes_json(self.votes),
            "comments": [{"by": author, "text": text} for author, text in self.comments],
        }


@dataclass(frozen=True, eq=False)
class Discussion:
    """Slices like a list of threads. Answers stand under aliases, and comments under names."""

    round: Round
    labels: ratings.RoundLabels
    positions: Sequence[int]
    viewer: Member

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, part: slice) -> list[Thread]:
        cast = cast_on(self.labels, self.positions[part])
        units, written = units_by_id(cast), notes.on_units(list(cast), [self.round])
        return [
            Thread(
                units[pk],
                grouped(
                    self.labels.domain, votes, {**aliases(dict(votes), pk), self.viewer.pk: "You"}
                ),
                [(n.author.name, n.text) for n in written[pk] if n.kind == Note.Kind.DISCUSSION],
            )
            for pk, votes in cast.items()
        ]


def open_discussion(round: Round, question: Question, viewer: Member) -> Discussion:
    require_part_in(round, viewer)
    blind.before_showing_labels(viewer, [round])
    labels = ratings.for_gold(question, [round])
    return Discussion(round, labels, contested(labels), viewer)


def comment(*, round: Round, unit_id: int, text: str, by: Member) -> None:
    require_part_in(round, by)
    if not round.labels.filter(unit=unit_id).exists():
        raise NotFound("This unit is not in the round.")
    text = notes.checked_text(text)
    round.notes.create(unit_id=unit_id, author=by, kind=Note.Kind.DISCUSSION, text=text)


def contested(labels: ratings.RoundLabels) -> list[int]:
    """Positions of the units with different answers: the most evenly divided, then most votes."""
    vote = scoring.majority_vote(labels.ratings)
    found = np.flatnonzero(vote.top_votes < vote.votes)
    votes = vote.votes[found]
    return list(
        found[np.lexsort((-votes, ~vote.tied[found], vote.top_votes[found] / votes))].tolist()
    )


def may_discuss(round: Round, member: Member) -> bool:
    if round.is_open:
        return False
    has_coded = round.seats.filter(coder=member, n_done__gt=0).exists()
    return access.has(member, access.Right.SEE_GOLD) or (round.in_discussion and has_coded)


def require_part_in(round: Round, member: Member) -> None:
    if not may_discuss(round, member):
        raise Forbidden(
            "A round's disagreements are for its coders, once its lead has opened them."
        )
