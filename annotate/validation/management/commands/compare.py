from typing import Any

from django.core.management.base import CommandParser

from annotate.base.figures import with_interval
from annotate.base.wording import counted
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.validation.comparison import Comparison, MethodResult, compare
from annotate.validation.reference import Choice


class Command(ProjectCommand):
    help = "Compare the methods with gold or with one of them, with 95% intervals."
    example = "intercoder compare debates --method tone-words"
    shared_options = ("--reference", "--release", "--splits", "--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--method", action="append", default=[], help="only this one, in detail; repeatable"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        question = get_question(project, options["question"], ONE_CATEGORY)
        comparison = compare(question, Choice.of(options), options["method"])
        if options["json"]:
            self.print_json(comparison.as_json())
            return
        reference = comparison.reference
        units = counted(len(reference.unit_ids), "unit")
        self.stdout.write(f"{question.code}: the reference is {reference.name}, {units}\n\n")
        figures = ("accuracy", "baseline", "macro_f1", "kappa", "alpha")
        self.print_table(
            ["method", "n", "answered", *figures, ""],
            [
                (
                    result.name,
                    result.figures.n,
                    result.figures.accuracy_answered.n,
                    *(with_interval(getattr(result.figures, name)) for name in figures),
                    _caveats(result),
                )
                for result in comparison.results
            ],
        )
        if reference.warning:
            self.stdout.write(reference.warning)
        if reference.weights is not None:
            self.stdout.write("Figures are weighted by inclusion probability; counts are not.")
        if any(result.n_failed for result in comparison.results):
            self.stdout.write(
                "An unanswered unit counts as wrong, but is left out of kappa and alpha."
            )
        if options["method"] or len(comparison.results) == 1:
            for result in comparison.results:
                self._print_detail(comparison, result)

    def _print_detail(self, comparison: Comparison, result: MethodResult) -> None:
        figures = result.figures
        self.stdout.write(f"\n{result.name} in columns, {comparison.reference.name} in rows")
        self.print_table(
            ["", *comparison.scale.codes, "no answer", "precision", "recall", "F1"],
            [
                (s.category, *row, failed, *map(with_interval, (s.precision, s.recall, s.f1)))
                for s, row, failed in zip(
                    figures.by_category, figures.confusion, figures.failed, strict=True
                )
            ],
        )
        if comparison.reference.ties:
            self.stdout.write(
                f"Accuracy with tied units: {with_interval(figures.accuracy_with_ties)}"
            )


def _caveats(result: MethodResult) -> str:
    found = {
        "has seen this gold": result.has_seen_reference,
        "not run on every unit": not result.is_complete,
    }
    return "; ".join(caveat for caveat, applies in found.items() if applies)
