import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

import scoring
from annotate.agreement import tables, units
from annotate.agreement.as_json import reports_json
from annotate.agreement.findings import findings, outlook, reading
from annotate.agreement.forms import sheet_options
from annotate.agreement.report import DEFAULT_WIDTH, Report, Request
from annotate.agreement.sheet_layouts import LAYOUTS
from annotate.agreement.sheets import read_sheet
from annotate.agreement.sources import RoundSource, Source
from annotate.base.errors import Refusal
from annotate.base.wording import counted, listed
from annotate.codebook.queries import get_question
from annotate.codebook.spec import MEASURED
from annotate.coding.queries import get_rounds
from annotate.files.reading import read_table
from annotate.files.typesetting import as_text
from annotate.projects.commands import ProjectCommand
from annotate.projects.queries import get_project

_FOR_FILES = ("categories", "missing", "layout", "unit", "coder", "coders")
_PRINTED = (
    "coefficients",
    "variants",
    "coincidence",
    "categories",
    "confused",
    "coders",
    "checks",
    "pairs",
    "time",
    "rounds",
    "groups",
    "themselves",
)


class Command(ProjectCommand):
    help = "Show how far coders agree, and what to change: in a project, or in a sheet of labels."
    example = "intercoder agreement labels.csv --level ordinal --categories -1,0,1"
    shared_options = ("--question", "--round", "--json")
    project_metavar = "PROJECT|FILE"

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--level",
            choices=scoring.LEVELS,
            help="default: the question's type; for a file, nominal",
        )
        parser.add_argument("--by", metavar="COL", help="also give alpha by this metadata column")
        parser.add_argument(
            "--width",
            type=float,
            default=DEFAULT_WIDTH,
            help="wanted of alpha's interval (default: 0.1)",
        )
        parser.add_argument(
            "--disagreements", action="store_true", help="list the disputed units instead"
        )
        parser.add_argument(
            "--parents", action="store_true", help="count categories as their parents"
        )
        sheet = parser.add_argument_group("for a file; --question names its column of labels")
        sheet.add_argument("--categories", metavar="A,B,C", help="all of them, in order")
        sheet.add_argument("--missing", metavar="A,B", help="codes that mean no label, such as -99")
        sheet.add_argument("--layout", choices=list(LAYOUTS), help="default: recognised")
        sheet.add_argument("--unit", metavar="COL")
        sheet.add_argument("--coder", metavar="COL", help="the column of coders' names")
        sheet.add_argument(
            "--coders", metavar="COL,COL", help="in a wide sheet, the coders' columns"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        sources = self._sources(options)
        if options["disagreements"]:
            found = (unit for s in sources for unit in units.coded_units(s, units.disputed(s)))
            self.print_records([unit.as_json() for unit in found], options)
            return
        request = Request(options["level"], options["by"], options["width"])
        reports = [Report(source, request) for source in sources]
        if options["json"]:
            self.print_json(reports_json(reports))
            return
        for report in reports:
            self._print(report)

    def _sources(self, options: dict[str, Any]) -> Sequence[Source]:
        path = Path(options["project"])
        if path.suffix:  # which a project's name cannot have
            return read_sheet(read_table(path), sheet_options(options))
        project = get_project(options["project"])
        if given := [f"--{name}" for name in _FOR_FILES if options[name]]:
            raise Refusal(f"{listed(given)}: only for a file. A project has its codebook.")
        question = get_question(project, options["question"], MEASURED)
        rounds = get_rounds(project, options["rounds"])
        return [RoundSource.load(question, rounds, None, by_parent=options["parents"])]

    def _print(self, report: Report) -> None:
        source, given, verdict = report.source, report.ratings, reading(report)
        size = (
            f"{counted(len(given.label), 'label')} by {counted(len(given.coders), 'coder')} "
            f"on {counted(len(given.units), 'unit')}"
        )
        for paragraph in (
            f"{source.question} in {listed(source.origin)}: {size}. {' '.join(source.notes)}",
            f"{verdict.headline}. {verdict.explanation} {outlook(report)}",
            *(f"* {finding.text}" for finding in findings(report)),
        ):
            self.stdout.write(textwrap.fill(paragraph, 100) + "\n\n")
        for key in _PRINTED:
            if key == "coincidence" and len(given.categories) > tables.MAX_SIDE_ON_PAGE:
                continue
            if (table := tables.table_of(report, key)).rows:
                self.stdout.write(table.title)
                self.print_table(
                    table.columns, [[as_text(c, 4) for c in row] for row in table.rows]
                )
                self.stdout.write()
