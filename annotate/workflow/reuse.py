"""Makes an adjudicated unit a codebook example or a training unit."""

from django.db import transaction

from annotate.base.errors import Conflict, Refusal
from annotate.base.wording import quoted
from annotate.codebook import edits
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.codebook.values import Value, as_json
from annotate.coding import known
from annotate.coding.models import KnownUnit
from annotate.corpus.models import Unit
from annotate.gold import adjudication
from annotate.gold.adjudication import EXAMPLE_SET, TRAINING_SET
from annotate.projects import audit
from annotate.projects.models import User
from annotate.workflow.services import revise_codebook

USES = ("example", "training")


@transaction.atomic
def reuse(*, question: Question, unit: Unit, use: str, by: User | None) -> str:
    if use not in USES:
        raise Refusal("A decided unit can become an example or a training unit.")
    answer = adjudication.in_force(Domain(question)).get(unit.pk)
    if answer is None:
        raise Conflict(f"The unit {quoted(unit.key)} has no adjudicated answer.")
    project = question.project
    audit.record(project, by, f"unit.made_{use}", unit=unit.key, question=question.code)
    if use == "training":
        _keep(question, unit, answer, TRAINING_SET)
        return f"The unit is in the set {quoted(TRAINING_SET)}, for training rounds and checks."
    if isinstance(answer, float | int) or not answer:
        raise Refusal("Only a unit with a category can be an example of it.")
    _keep(question, unit, answer, EXAMPLE_SET)
    codebook = edits.add_example(
        question, [answer] if isinstance(answer, str) else sorted(answer), unit.text
    )
    saved = revise_codebook(project=project, codebook=codebook, by=by)
    return f"The unit is now an example, so later answers to it stay out of reliability. {saved}"


def _keep(question: Question, unit: Unit, answer: Value, set_name: str) -> None:
    content = {**known.copy_of(unit), "answers": {}, "is_example": set_name == EXAMPLE_SET}
    kept, _ = KnownUnit.objects.get_or_create(
        project=question.project, set_name=set_name, key=unit.key, defaults=content
    )
    comment = adjudication.latest_verdicts(question).get(unit=unit).comment
    kept.answers[question.code] = as_json(answer)
    if comment not in kept.explanation:
        kept.explanation = f"{kept.explanation}\n{comment}".strip()
    kept.save()
