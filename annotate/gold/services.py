"""Makes gold releases."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

import scoring
from annotate.base.errors import Refusal
from annotate.base.staging import Progress, digest, insert_in_chunks, no_progress, staging
from annotate.base.wording import counted, quoted
from annotate.codebook import queries as codebook
from annotate.coding import ratings
from annotate.coding.models import Round
from annotate.corpus.answer_rows import AnswerOptions, read_answers
from annotate.files.tables import Table
from annotate.gold.models import Decision, GoldLabel, Release, Rule
from annotate.projects import audit
from annotate.projects.models import Project, User


class _Row(NamedTuple):
    question_id: int
    unit_id: int
    category_id: int | None
    decision: str
    votes: str  # as JSON


def freeze(
    *,
    project: Project,
    rounds: Sequence[Round],
    question: str | None = None,
    rule: str = Rule.MAJORITY,
    min_votes: int = 1,
    by: User | None,
    progress: Progress = no_progress,
) -> Release:
    """The next release, on one question or else on all."""
    if rule != Rule.MAJORITY:
        raise Refusal(f"The rule must be majority, not {quoted(rule)}.")
    if not 1 <= min_votes <= 1000:
        raise Refusal("The minimum of votes must be from 1 to 1,000.")
    asked = [codebook.get_question(project, question)] if question else codebook.questions(project)
    rows = [row for q in asked for row in _by_majority(ratings.for_gold(q, rounds), min_votes)]
    if not rows:
        raise Refusal("There are no labels yet to make gold from.")
    with staging(project.pk):
        return _release(project, rows, rounds, by, progress, rule=rule, min_votes=min_votes)


def import_gold(
    *,
    project: Project,
    table: Table,
    options: AnswerOptions,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    answers = read_answers(project, table, options, source_role=None)
    rows = sorted(
        _Row(row.question_id, row.unit_id, row.category_id, Decision.IMPORTED.value, "[]")
        for row in answers.rows
    )
    with staging(project.pk):
        if same := project.releases.filter(digest=digest(rows)).first():
            return f"These labels are already gold release {same.number}. Nothing was changed."
        release = _release(
            project, rows, [], by, progress, rule=Rule.IMPORTED, file_name=table.name
        )
    added = counted(len(rows), "label")
    return f"Imported {added} as gold release {release.number}.{answers.skipped}"


def _by_majority(labels: ratings.RoundLabels, min_votes: int) -> Iterator[_Row]:
    vote = scoring.majority_vote(labels.ratings, min_votes=min_votes)
    decisions = np.select(
        [vote.tied, vote.winner < 0, vote.votes == 1, vote.top_votes == vote.votes],
        [
            Decision.TIE.value,
            Decision.TOO_FEW.value,
            Decision.SINGLE.value,
            Decision.UNANIMOUS.value,
        ],
        Decision.MAJORITY.value,
    )
    category_ids = [category.pk for category in labels.scale.categories]
    votes: list[list[list[int]]] = [[] for _ in labels.unit_ids]
    cast = (labels.ratings.unit, labels.ratings.coder, labels.ratings.label)
    for unit, coder, label in zip(*(column.tolist() for column in cast), strict=True):
        votes[unit].append([labels.coder_ids[coder], category_ids[label]])
    for unit_id, winner, decision, given in zip(
        labels.unit_ids.tolist(), vote.winner.tolist(), decisions.tolist(), votes, strict=True
    ):
        category_id = category_ids[winner] if winner >= 0 else None
        yield _Row(labels.question.pk, unit_id, category_id, decision, str(sorted(given)))


def _release(
    project: Project,
    rows: list[_Row],
    rounds: Sequence[Round],
    by: User | None,
    progress: Progress,
    **fields: Any,
) -> Release:
    release = Release.objects.create(
        project=project,
        number=project.releases.count() + 1,
        version=codebook.require_version(project),
        digest=digest(rows),
        **fields,
    )
    insert_in_chunks(
        GoldLabel,
        "release_id question_id unit_id category_id decision votes",
        ((release.pk, *row) for row in rows),
        total=len(rows),
        progress=progress,
    )
    with transaction.atomic():
        release.questions.set({row.question_id for row in rows})
        release.rounds.set(rounds)
        release.publish()
        audit.record(project, by, "gold.released", number=release.number, rule=release.rule)
    return release
