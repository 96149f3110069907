"""Which of a coder's answers to one assignment counts."""

from collections import defaultdict
from collections.abc import Sequence

from annotate.base import sql
from annotate.coding.models import Assignment, Label, Submission


def latest(in_order_of_arrival: Sequence[Submission]) -> Submission:
    """The last to arrive of those that no other revises.

    The first that revises nothing is the original answer, so it ranks lowest even if it comes late.
    """
    revised = {submission.revises for submission in in_order_of_arrival}
    original = next((s for s in in_order_of_arrival if s.revises is None), None)
    return max(in_order_of_arrival, key=lambda s: (s.key not in revised, s is not original, s.pk))


def latest_by_assignment(assignments: Sequence[Assignment]) -> dict[int, Submission]:
    found = defaultdict(list)
    for chunk in sql.chunks(assignments):
        for submission in Submission.objects.filter(assignment__in=chunk).order_by("pk"):
            found[submission.assignment_id].append(submission)
    return {pk: latest(submissions) for pk, submissions in found.items()}


def choose_what_counts(assignment: Assignment) -> None:
    submissions = list(assignment.submissions.order_by("pk"))
    unfrozen = [submission for submission in submissions if not submission.frozen_out]
    Label.objects.filter(submission__in=submissions).update(for_reliability=False, for_gold=False)
    latest(submissions).labels.update(for_gold=True)
    if unfrozen and assignment.purpose == Assignment.Purpose.PLANNED:
        latest(unfrozen).labels.update(for_reliability=True)
