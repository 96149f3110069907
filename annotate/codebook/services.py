from django.db import transaction

from annotate.codebook import queries
from annotate.codebook.models import Category, Question, Version
from annotate.codebook.spec import Codebook, QuestionSpec
from annotate.projects import audit
from annotate.projects.models import Project, User


@transaction.atomic
def save_codebook(*, project: Project, codebook: Codebook, by: User | None) -> Version:
    """Make a new version, unless nothing has changed. What it leaves out is archived."""
    latest = queries.latest_version(project)
    if latest is not None and latest.codebook == codebook:
        return latest
    project.questions.update(archived=True)
    ids = {}
    for position, spec in enumerate(codebook.questions):
        wording = {"prompt": spec.prompt, "type": spec.type, "position": position}
        question, _ = project.questions.update_or_create(
            code=spec.code, defaults={**wording, "archived": False}
        )
        _save_categories(question, spec)
        current = question.categories.filter(archived=False)
        ids[spec.code] = [question.pk, dict(current.values_list("code", "pk"))]
    number = latest.number + 1 if latest else 1
    audit.record(project, by, "codebook.saved", version=number)
    return project.codebook_versions.create(number=number, content=codebook.as_json(), ids=ids)


def _save_categories(question: Question, spec: QuestionSpec) -> None:
    existing = {category.code: category for category in question.categories.all()}
    names = {category.code: category.name for category in spec.categories}
    order, earlier = list(names), list(existing)
    # An archived category keeps its place on the scale, since old labels still use it.
    for at, code in enumerate(earlier):
        if code not in names:
            order.insert(order.index(earlier[at - 1]) + 1 if at else 0, code)
    for position, code in enumerate(order):
        category = existing.get(code) or Category(question=question, code=code)
        category.name = names.get(code, category.name)
        category.position, category.archived = position, code not in names
        category.save()
