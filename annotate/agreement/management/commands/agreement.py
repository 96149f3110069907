from typing import Any

from django.core.management.base import CommandParser

import scoring
from annotate.agreement import queries
from annotate.base.figures import with_interval
from annotate.base.wording import counted, listed
from annotate.codebook.queries import get_question
from annotate.coding import ratings
from annotate.coding.queries import get_rounds
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Show how far a round's coders agree, with 95% intervals."
    example = "intercoder agreement debates --round main"
    shared_options = ("--question", "--round", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--level", choices=scoring.LEVELS, help="default: the question's type")
        parser.add_argument(
            "--disagreements", action="store_true", help="list the disputed units instead"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        labels = ratings.for_reliability(
            get_question(project, options["question"]), get_rounds(project, options["rounds"])
        )
        if options["disagreements"]:
            units = [u.as_json() for u in queries.coded_units(labels, queries.disputed(labels))]
            self.print_records(units, options)
            return
        report = queries.report(labels, level=options["level"])
        if options["json"]:
            self.print_json(report.as_json())
        else:
            self._print(report)

    def _print(self, report: queries.Report) -> None:
        labels, given = report.labels, report.labels.ratings
        self.stdout.write(
            f"{labels.question.code} in {listed(round.name for round in labels.rounds)}: "
            f"{counted(len(given.label), 'label')} by {counted(len(given.coders), 'coder')} "
            f"on {counted(len(given.units), 'unit')}\n\n"
        )
        figures = {
            f"Krippendorff's alpha, {report.level}": report.alpha,
            "Krippendorff's alpha, nominal": report.alpha_nominal,
            "Fleiss' kappa": report.fleiss_kappa,
            "Percent agreement, 0 to 1": report.percent_agreement,
        }
        self.print_table(
            ["coefficient", "value [95% interval]", "units", ""],
            [(name, with_interval(e), e.n, e.reason or "") for name, e in figures.items()],
        )
        self.stdout.write()
        codes = labels.scale.codes
        self.print_table(
            ["coincidences", *codes],
            [
                (code, *(f"{round(n, 2):.10g}" for n in row))
                for code, row in zip(codes, report.coincidence.tolist(), strict=True)
            ],
        )
        self.stdout.write()
        self.print_table(
            ["coder", "coder", "units", "Cohen's kappa", f"alpha, {report.level}"],
            [
                (*pair.coders, pair.n, with_interval(pair.cohen_kappa), with_interval(pair.alpha))
                for pair in report.pairs
                if pair.n
            ],
        )
