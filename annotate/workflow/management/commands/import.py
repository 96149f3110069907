from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.corpus.models import Cut
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow import imports


class Command(ProjectCommand):
    help = (
        "Import a CSV, xlsx or JSON Lines file, whole or not at all. The columns are\n"
        "  units        id, text, and any metadata\n"
        "  labels       unit, coder, label\n"
        "  gold         unit, label\n"
        "  predictions  unit, method, label, and optionally score; or a column a method\n"
        "  known        id, text, label, and optionally explanation: for training and checks"
    )
    example = "intercoder import debates units speeches.csv --split sentences"
    shared_options = ("--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(imports.KINDS))
        parser.add_argument("file", metavar="FILE", type=Path)
        units = parser.add_argument_group("for units")
        units.add_argument("--id", metavar="COL", help="default: guessed")
        units.add_argument("--text", metavar="COL", help="default: guessed")
        units.add_argument("--document", metavar="COL", help="groups rows into documents")
        units.add_argument("--split", choices=[Cut.SENTENCES.value, Cut.PARAGRAPHS.value])
        units.add_argument("--language", metavar="CODE", help="of the sentences (default: en)")
        answers = parser.add_argument_group("for labels, gold and predictions")
        answers.add_argument("--unit", metavar="COL")
        answers.add_argument("--coder", "--method", dest="source", metavar="COL")
        answers.add_argument("--label", metavar="COL")
        answers.add_argument(
            "--name",
            "--round",
            help="of the new round, of the set, or of the method if no column has it",
        )
        answers.add_argument("--skip-unknown-ids", action="store_true", help="and count those rows")
        predictions = parser.add_argument_group("for predictions").add_argument
        predictions("--methods", metavar="COL,COL", help="of a wide sheet (default: recognised)")
        predictions("--score", metavar="COL")
        predictions(
            "--map", action="append", dest="mapping", metavar="LABEL=CODE", help="repeatable"
        )
        predictions(
            "--cuts", metavar="X,Y", help="turn scores into the categories, from low to high"
        )
        predictions("--high", metavar="CODE", help="the category that the highest scores mean")
        predictions("--keep-unknown", action="store_true", help="as answers that count as wrong")
        predictions("--note", metavar="TEXT", help="the model, the prompt and the date")
        known = parser.add_argument_group(
            "for known units, beside --id, --text, --label and --name"
        )
        known.add_argument("--explanation", metavar="COL")
        known.add_argument("--sets", metavar="COL", help="makes a set for each of its values")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        with self.progress_bar("Importing") as progress:
            message = imports.import_file(
                project=project,
                kind=options["kind"],
                path=options["file"],
                options=options,
                by=None,
                progress=progress,
            )
        self.print_outcome(message, options)
