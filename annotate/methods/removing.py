"""Takes a method out of lists, comparisons and exports."""

from django.db import transaction

from annotate.base.wording import quoted
from annotate.codebook.models import Question
from annotate.methods import queries
from annotate.projects import audit
from annotate.projects.models import User


@transaction.atomic
def remove_method(*, question: Question, name: str, by: User | None) -> str:
    """Its runs are kept, so that another under its name inherits what they have seen."""
    run = queries.get_run(question, name)
    run.method.runs.update(is_removed=True)
    audit.record(question.project, by, "method.removed", name=name, kind=run.kind)
    return f"Removed {quoted(name)}."
