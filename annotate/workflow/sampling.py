"""Samples that need later features: strata from a method, and rounds that follow a sample."""

from typing import Any

from annotate.base.errors import Refusal
from annotate.base.staging import staging
from annotate.base.wording import counted, listed, quoted
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.coding import rounds
from annotate.corpus import samples
from annotate.corpus.models import Sample
from annotate.methods import queries as methods
from annotate.projects.models import Project, User

NO_PREDICTION = "(no prediction)"


def draw(
    *,
    project: Project,
    by_column: str = "",
    by_method: str = "",
    question: str | None = None,
    equal: bool = False,
    **drawing: Any,
) -> Sample:
    """`draw_sample`, stratified by a metadata column or by a method's predictions."""
    if by_column and by_method:
        raise Refusal("Stratify by a column or by a method, not by both.")
    if equal and not (by_column or by_method):
        raise Refusal("Equal shares need strata: choose a column or a method.")
    strata = samples.Strata.by_column(project, by_column, equal=equal) if by_column else None
    if by_method:
        run = methods.get_run(get_question(project, question, ONE_CATEGORY), by_method)
        predicted = dict(run.predictions.values_list("unit", "category__code"))
        strata = samples.Strata(f"the prediction of {by_method}", predicted, NO_PREDICTION, equal)
    return samples.draw_sample(project=project, strata=strata, **drawing)


def enlarge(*, sample: Sample, more: int, stratum: str = "", by: User | None) -> str:
    with staging(sample.project_id):
        sample.refresh_from_db()
        samples.enlarge_sample(sample=sample, more=more, stratum=stratum, by=by)
        growing = rounds.follow_sample(sample)
    message = f"{quoted(sample.name)} now has {counted(sample.size, 'unit')}."
    if growing:
        return f"{message} The new ones are added to {listed(quoted(r.name) for r in growing)}."
    return f"{message} A new round on it can leave out the units that earlier rounds have."
