"""What a planned round asks of each coder."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Avg, Count

from annotate.codebook import queries as codebook
from annotate.coding.queries import eligible_coders
from annotate.coding.rounds import units_labelled
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import Unit
from annotate.projects.models import Project

WORDS_PER_MINUTE = 180
SECONDS_PER_QUESTION = 6


@dataclass(frozen=True)
class Workload:
    frame_size: int
    n_units: int
    n_judgements: int
    n_coders: int
    n_sharing: int  # the coders there are, or those needed if that is more
    n_questions: int
    seconds_per_unit: float
    extra_share: float  # of what coders are served, in checks and retests

    @property
    def units_each(self) -> int:
        return math.ceil(self.n_judgements / self.n_sharing)

    @property
    def labels_each(self) -> int:
        return self.units_each * self.n_questions

    @property
    def hours_each(self) -> float:
        return self.units_each / (1 - self.extra_share) * self.seconds_per_unit / 3600


def workload(project: Project, frame: UnitFilter, plan: Mapping[str, Any]) -> Workload:
    """`plan` has the arguments of `open_round`, as far as they are known."""
    units, size = replace(frame, status="included").units(project), plan.get("size")
    if sample := plan.get("sample"):
        units, size = Unit.objects.filter(pk__in=sample.drawn.values("unit"), excluded=False), None
    found = units.aggregate(n=Count("pk"), words=Avg("n_words", default=0))
    n_units, coders_per_unit = min(size or found["n"], found["n"]), plan.get("coders_per_unit") or 1
    if category := plan.get("recode"):
        n_units = len(units_labelled(category))
    team = eligible_coders(project, plan.get("training") or "")
    n_coders = len((plan.get("balanced") and plan.get("coders")) or team)
    every = (plan.get("checks") and plan.get("check_every"), plan.get("retest_every"))
    n_questions = len(codebook.questions(project))
    n_shared = min(plan.get("reliability_units") or n_units, n_units)
    return Workload(
        frame_size=found["n"],
        n_units=n_units,
        n_judgements=n_units + n_shared * (coders_per_unit - 1),
        extra_share=sum(1 / n for n in every if n),
        n_coders=n_coders,
        n_sharing=max(n_coders, coders_per_unit),
        n_questions=n_questions,
        seconds_per_unit=60 * found["words"] / WORDS_PER_MINUTE
        + SECONDS_PER_QUESTION * n_questions,
    )
