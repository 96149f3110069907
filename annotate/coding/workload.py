"""What a planned round asks of each coder."""

import math
from dataclasses import dataclass, replace

from django.db.models import Avg, Count

from annotate.codebook import queries as codebook
from annotate.coding.queries import coder_names
from annotate.corpus.filters import UnitFilter
from annotate.corpus.models import Sample, Unit
from annotate.projects.models import Project

WORDS_PER_MINUTE = 180
SECONDS_PER_QUESTION = 6


@dataclass(frozen=True)
class Workload:
    frame_size: int
    n_units: int
    n_labels: int
    n_coders: int
    n_sharing: int  # the coders there are, or those needed if that is more
    n_questions: int
    seconds_per_unit: float

    @property
    def labels_each(self) -> int:
        return math.ceil(self.n_labels / self.n_sharing)

    @property
    def hours_each(self) -> float:
        return self.labels_each / max(self.n_questions, 1) * self.seconds_per_unit / 3600


def workload(
    project: Project,
    *,
    coders_per_unit: int,
    frame: UnitFilter,
    size: int | None,
    sample: Sample | None,
) -> Workload:
    units = replace(frame, status="included").units(project)
    if sample is not None:
        drawn = sample.frame.filter(drawn=True).values("unit")
        units, size = Unit.objects.filter(pk__in=drawn, excluded=False), None
    found = units.aggregate(n=Count("pk"), words=Avg("n_words", default=0))
    n_units, n_coders = min(size or found["n"], found["n"]), len(coder_names(project))
    n_questions = len(codebook.questions(project))
    return Workload(
        frame_size=found["n"],
        n_units=n_units,
        n_labels=n_units * coders_per_unit * n_questions,
        n_coders=n_coders,
        n_sharing=max(n_coders, coders_per_unit),
        n_questions=n_questions,
        seconds_per_unit=60 * found["words"] / WORDS_PER_MINUTE
        + SECONDS_PER_QUESTION * n_questions,
    )
