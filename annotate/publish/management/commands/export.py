from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.files import writing
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.publish import exports


class Command(ProjectCommand):
    help = "Write data to a file, in the format that its extension names."
    example = "intercoder export debates gold -o gold.csv"
    shared_options = ("--question", "--round", "--release")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(exports.KINDS))
        parser.add_argument(
            "-o", "--output", required=True, metavar="FILE", type=Path, help=".csv, .xlsx or .jsonl"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        scope = exports.Scope(project, options["question"], options["rounds"], options["release"])
        sheet = exports.export(options["kind"], scope).sheet
        rows = self.counting_rows(sheet.rows)
        writing.save(writing.Sheet(sheet.columns, rows), options["output"])
        self.stdout.write(f"Wrote {options['output']}.")
