from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.wording import counted
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.corpus.arguments import add_filter_arguments, filter_from
from annotate.files import writing
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.validation.listing import list_units
from annotate.validation.reference import Choice


class Command(ProjectCommand):
    help = "List the units that a method gets wrong, with gold and the coders' votes."
    example = "intercoder errors debates tone-words --gold neg -o errors.xlsx"
    shared_options = ("--reference", "--release", "--splits", "--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("method", metavar="METHOD")
        parser.add_argument("--gold", metavar="CODE", help="only this category of the reference")
        parser.add_argument("--predicted", metavar="CODE", help="only this prediction")
        parser.add_argument(
            "-o", "--output", metavar="FILE", type=Path, help=".csv, .xlsx or .jsonl"
        )
        add_filter_arguments(parser)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        listing = list_units(
            get_question(project, options["question"], ONE_CATEGORY),
            options["method"],
            Choice.of(options),
            truth=options["gold"],
            predicted=options["predicted"],
            among=filter_from(options),
        )
        if path := options["output"]:
            writing.save(listing.sheet(), path)
            self.print_outcome(f"Wrote {counted(len(listing), 'unit')} to {path}.", options)
        else:
            self.print_records([unit.as_json() for unit in listing], options)
