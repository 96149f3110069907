"""The record of trials: where texts went, and which gold someone saw beside the answers."""

from django.db import transaction

from annotate.codebook.models import Question
from annotate.methods.exposure import note_errors_listed
from annotate.methods.models import Method
from annotate.projects import audit
from annotate.projects.models import User

_TRIED = "llm.tried"


@transaction.atomic
def note_trial(
    *, question: Question, name: str, sent_to: str, gold_of: list[str], by: User | None
) -> None:
    about = {"question": question.code, "sent_to": sent_to, "gold_of": gold_of}
    audit.record(question.project, by, _TRIED, **about)
    if gold_of and name:
        method, _ = Method.objects.get_or_create(question=question, name=name)
        note_errors_listed(method, gold_of)


def splits_shown_in_trials(question: Question) -> set[str]:
    """Under any name: a prompt that was tuned in a trial can be run under another."""
    entries = audit.entries(question.project).filter(action=_TRIED)
    return {
        split
        for about in entries.values_list("details", flat=True)
        if about["question"] == question.code
        for split in about["gold_of"]
    }
