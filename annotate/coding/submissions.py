"""Stores what coders send, and decides which of a coder's answers counts."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.utils import timezone

from annotate.base import sql
from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.models import Version
from annotate.coding import queue, rounds
from annotate.coding.models import Assignment, Label, Submission
from annotate.projects import access
from annotate.projects.models import User

State = Assignment.State
LABEL_FIELDS = (
    "submission_id round_id unit_id coder_id question_id category_id for_reliability for_gold"
)


def submit(
    *,
    user: User,
    assignment_id: int,
    key: UUID,
    answers: Mapping[str, str],
    revises: UUID | None = None,
    seconds: float | None = None,
) -> dict[str, Any]:
    """Store the answers, once however often they are sent, and return the coder's queue."""
    with queue.coder_transaction():
        assignment = _own_assignment(user, assignment_id)
        round, coder = assignment.round, assignment.coder
        assert coder is not None
        if not access.has(coder, access.Right.CODE):
            raise NotFound("You are no longer a coder in this project.")
        chosen = _checked(answers, round.version)
        standing = queue.standing_of(round, coder)
        if not _is_retry(assignment, key, chosen):
            _store(assignment, key, chosen, revises, seconds, standing)
        return {**queue.top_up(round, coder, standing), "counted": assignment.slot is not None}


def _own_assignment(user: User, pk: int) -> Assignment:
    own = Assignment.objects.select_related("round__version", "coder").defer(
        "round__version__content"
    )
    try:
        return own.get(pk=pk, coder__user=user, round__file_name="")
    except Assignment.DoesNotExist:
        raise NotFound("This unit is not assigned to you.") from None


def _checked(answers: Mapping[str, str], version: Version) -> dict[int, int]:
    """Question id → category id."""
    if answers.keys() != version.ids.keys():
        raise Refusal(f"Answer exactly these questions: {listed(version.ids)}.")
    chosen = {}
    for question, (question_id, categories) in version.ids.items():
        if answers[question] not in categories:
            raise Refusal(
                f"{quoted(answers[question])} is not a category of {quoted(question)}. "
                f"The categories are: {listed(categories)}."
            )
        chosen[question_id] = categories[answers[question]]
    return chosen


def _is_retry(assignment: Assignment, key: UUID, chosen: dict[int, int]) -> bool:
    stored = sql.rows(
        """
        SELECT s.assignment_id, l.question_id, l.category_id
        FROM coding_submission s JOIN coding_label l ON l.submission_id = s.id WHERE s.key = %s
        """,
        key.hex,
    )
    if stored and set(stored) != {(assignment.pk, *answer) for answer in chosen.items()}:
        raise Conflict("This key was already used for other answers. A revision needs a new key.")
    return bool(stored)


def _store(
    assignment: Assignment,
    key: UUID,
    chosen: dict[int, int],
    revises: UUID | None,
    seconds: float | None,
    standing: queue.Standing,
) -> None:
    round = assignment.round
    is_revision = assignment.state == State.DONE
    is_first = assignment.state in (State.HELD, State.WITHDRAWN)  # if neither, it is surplus
    submission = Submission.objects.create(
        assignment=assignment,
        key=key,
        revises=revises,
        version_id=round.version_id,
        frozen_out=bool(standing.unblinded) or (is_revision and not round.is_open),
        seconds=seconds,
        created_at=timezone.now(),
    )
    place = (submission.pk, round.pk, assignment.unit_id, assignment.coder_id)
    counts = (is_first and not submission.frozen_out, is_first)
    sql.insert(Label, LABEL_FIELDS, [(*place, *answer, *counts) for answer in chosen.items()])
    if is_revision:
        _choose_what_counts(assignment)
    elif is_first:
        sql.execute("UPDATE coding_assignment SET state = 'done' WHERE id = %s", assignment.pk)
        standing.n_done += 1
        standing.n_done_by_all += 1
        if assignment.state == State.WITHDRAWN:
            rounds.change_need(round, +1)


def _choose_what_counts(assignment: Assignment) -> None:
    submissions = list(assignment.submissions.order_by("pk"))
    unfrozen = [submission for submission in submissions if not submission.frozen_out]
    Label.objects.filter(submission__in=submissions).update(for_reliability=False, for_gold=False)
    _latest(submissions).labels.update(for_gold=True)
    if unfrozen:
        _latest(unfrozen).labels.update(for_reliability=True)


def _latest(in_order_of_arrival: Sequence[Submission]) -> Submission:
    """The last to arrive of those that no other revises.

    The first that revises nothing is the original answer, so it ranks lowest even if it comes late.
    """
    revised = {submission.revises for submission in in_order_of_arrival}
    original = next((s for s in in_order_of_arrival if s.revises is None), None)
    return max(in_order_of_arrival, key=lambda s: (s.key not in revised, s is not original, s.pk))
