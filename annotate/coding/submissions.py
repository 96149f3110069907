"""Stores what coders send: answers, skips and flags."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.utils import timezone

from annotate.base import sql
from annotate.base.errors import Conflict, NotFound
from annotate.codebook import values
from annotate.codebook.values import STORED_FIELDS, Value
from annotate.coding import marking, need, notes, queue, revisions, shown
from annotate.coding.models import Assignment, Label, Note, Submission
from annotate.coding.standing import Standing, coder_transaction, standing_of
from annotate.projects import access
from annotate.projects.models import Member, User

State, Purpose = Assignment.State, Assignment.Purpose
LABEL_FIELDS = (
    f"submission_id round_id unit_id coder_id question_id for_reliability for_gold {STORED_FIELDS}"
)


def submit(
    *,
    user: User,
    ticket: int,
    key: UUID,
    answers: Mapping[str, Any],
    revises: UUID | None = None,
    seconds: float | None = None,
) -> dict[str, Any]:
    """Store the answers, once however often they are sent, and return the coder's queue."""
    with coder_transaction():
        assignment, coder = _own_assignment(user, ticket)
        round = assignment.round
        given = values.checked_answers(round.version.cached().codebook, answers)
        standing = standing_of(round, coder)
        submission = Submission(
            assignment=assignment,
            key=key,
            revises=revises,
            answers={code: values.as_json(answer) for code, answer in given.items()},
            version_id=round.version_id,
            seconds=seconds,
            created_at=timezone.now(),
        )
        if not _is_retry(submission):
            _store(submission, given, standing)
        return _reply(assignment, coder, standing) | {"counted": assignment.state == State.DONE}


def write_note(*, user: User, ticket: int, key: UUID, kind: Note.Kind, text: str) -> dict[str, Any]:
    """A flag, or a skip, which also hands the unit on unless it has been answered."""
    with coder_transaction():
        assignment, coder = _own_assignment(user, ticket)
        round, text = assignment.round, notes.checked_text(text)
        content = {"round": round, "assignment": assignment, "kind": kind, "text": text}
        if not Note.objects.filter(key=key).exists():
            Note.objects.create(key=key, unit_id=assignment.unit_id, author=coder, **content)
        elif not Note.objects.filter(key=key, **content).exists():
            raise Conflict("This key was already used for another note.")
        standing = standing_of(round, coder)
        if kind == Note.Kind.SKIP and assignment.state in Assignment.UNANSWERED:
            need.take_back(round, assignment, State.SKIPPED)
            if assignment.purpose == Purpose.TRAINING:
                standing.n_extra += 1
                _mark(assignment, False)
        return _reply(assignment, coder, standing)


def _own_assignment(user: User, ticket: int) -> tuple[Assignment, Member]:
    heavy = (f"round__{name}" for name in queue.HEAVY)
    own = Assignment.objects.select_related("round__version", "coder").defer(*heavy)
    try:
        assignment = own.get(ticket=ticket, coder__user=user)
    except Assignment.DoesNotExist:
        raise NotFound("This unit is not assigned to you.") from None
    if assignment.coder is None or not access.has(assignment.coder, access.Right.CODE):
        raise NotFound("You are no longer a coder in this project.")
    return assignment, assignment.coder


def _reply(assignment: Assignment, coder: Member, standing: Standing) -> dict[str, Any]:
    reply = queue.top_up(assignment.round, coder, standing)
    if assignment.purpose == Purpose.TRAINING and assignment.is_correct is not None:
        reply["feedback"] = shown.feedback(assignment)
    return reply


def _is_retry(new: Submission) -> bool:
    assert new.key is not None
    query = "SELECT assignment_id, answers FROM coding_submission WHERE key = %s"
    stored = [(pk, json.loads(answers)) for pk, answers in sql.rows(query, new.key.hex)]
    if stored and stored != [(new.assignment_id, new.answers)]:
        raise Conflict("This key was already used for other answers. A revision needs a new key.")
    return bool(stored)


def _store(submission: Submission, given: Mapping[str, Value], standing: Standing) -> None:
    assignment, round = submission.assignment, submission.assignment.round
    is_late = assignment.state in Assignment.TAKEN_BACK
    is_excluded = bool(assignment.coder and assignment.coder.exclusion)
    if is_late and assignment.gets_labels and not is_excluded:
        need.give_again(round, assignment)
    is_revision = assignment.state == State.DONE
    # A late answer that is neither is surplus.
    is_first = assignment.state in Assignment.UNANSWERED or (is_late and not assignment.gets_labels)
    submission.frozen_out = bool(
        standing.unblinded or (is_revision and not round.is_open) or _was_told(assignment)
    )
    submission.save(force_insert=True)
    if is_first:
        _finish(submission, standing)
    if assignment.gets_labels:
        _write_labels(submission, given, counts=is_first)
        if is_revision or (is_late and is_first):
            revisions.choose_what_counts(assignment)
        if round.is_open:
            need.review_tie(round, assignment.unit_id)
    elif assignment.known and (assignment.is_correct is None or not round.is_training):
        last = revisions.latest(list(assignment.submissions.order_by("pk"))).answers or {}
        answers = {code: values.from_json(answer) for code, answer in last.items()}
        codebook = round.version.cached().codebook
        _mark(assignment, marking.is_correct(assignment.known, codebook, answers))


def _finish(submission: Submission, standing: Standing) -> None:
    assignment, seconds = submission.assignment, submission.seconds
    sql.execute(
        "UPDATE coding_assignment SET state = 'done', milliseconds = %s WHERE id = %s",
        None if seconds is None else round(1000 * seconds),
        assignment.pk,
    )
    if not assignment.gets_labels:
        standing.n_extra += assignment.is_correct is None
    else:
        standing.n_done += 1
        standing.n_done_by_all += 1
        if assignment.state == State.WITHDRAWN:
            need.change(assignment.round, n_assignments=1)
    assignment.state = State.DONE


def _write_labels(submission: Submission, given: Mapping[str, Value], *, counts: bool) -> None:
    assignment = submission.assignment
    version = assignment.round.version.cached()
    place = (submission.pk, assignment.round_id, assignment.unit_id, assignment.coder_id)
    is_blind = counts and not submission.frozen_out and assignment.purpose == Purpose.PLANNED
    rows = []
    for code, answer in given.items():
        question_id, category_ids = version.ids[code]
        stored = values.as_stored(version.codebook.by_code[code].type, answer, category_ids)
        rows.append((*place, question_id, is_blind, counts, *stored))
    sql.insert(Label, LABEL_FIELDS, rows)


def _mark(assignment: Assignment, is_correct: bool) -> None:
    assignment.is_correct = is_correct
    sql.execute(
        "UPDATE coding_assignment SET is_correct = %s WHERE id = %s", is_correct, assignment.pk
    )


def _was_told(assignment: Assignment) -> bool:
    """Whether the coder has been given this unit's answer, in the codebook or in training."""
    return bool(
        sql.rows(
            """
            SELECT 1 FROM coding_knownunit k WHERE k.unit_id = %s AND (k.is_example OR EXISTS (
                SELECT 1 FROM coding_assignment a
                WHERE a.coder_id = %s AND a.known_id = k.id AND a.purpose = 'training'
                  AND a.is_correct IS NOT NULL))
            """,
            assignment.unit_id,
            assignment.coder_id,
        )
    )
