from django.db import transaction

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.codebook import queries
from annotate.codebook.changes import Change, changes
from annotate.codebook.models import Category, Question, Version
from annotate.codebook.spec import Codebook, QuestionSpec
from annotate.projects import audit
from annotate.projects.models import Member, Project, User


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
    changed = [change.what for change in changes(latest.codebook, codebook)] if latest else []
    audit.record(project, by, "codebook.saved", version=number, changes=" ".join(changed[:20]))
    return project.codebook_versions.create(number=number, content=codebook.as_json(), ids=ids)


def unread_changes(coder: Member, version: Version) -> list[Change]:
    """Since the version with which they last coded. It is noted that they have now been told."""
    if coder.read_version >= version.number:
        return []
    Member.objects.filter(pk=coder.pk).update(read_version=version.number)
    return queries.changes_in(version, since=coder.read_version)


def _save_categories(question: Question, spec: QuestionSpec) -> None:
    saved = {category.code: category for category in question.categories.all()}
    current = list(spec.by_code)
    # A merged code that this project never had is kept too, for labels imported later.
    merged = [code for category in spec.categories for code in category.merges]
    order, earlier = [*current, *(code for code in merged if code not in saved)], list(saved)
    # An archived category keeps its place on the scale, since old labels still use it.
    for at, code in enumerate(earlier):
        if code not in spec.by_code:
            order.insert(order.index(earlier[at - 1]) + 1 if at else 0, code)
    for position, code in enumerate(order):
        category = saved.setdefault(code, Category(question=question, code=code, name=code))
        category.position, category.archived = position, code not in spec.by_code
        if given := spec.by_code.get(code):
            category.name, category.parent = given.name, given.parent
            category.off_scale, category.merged_into = given.off_scale, None
        category.save()
    question.categories.filter(merged_into__archived=False).update(merged_into=None)
    for given in spec.categories:
        if given.split_from in spec.by_code:
            raise Refusal(
                f"{quoted(given.code)} is split from {quoted(given.split_from)}, "
                "so that cannot stay a category."
            )
        category = saved[given.code]
        if given.merges:
            question.categories.filter(code__in=given.merges).update(merged_into=category)
        if (whole := saved.get(given.split_from)) or category.split_from_id:
            question.categories.filter(pk=category.pk).update(split_from=whole)
