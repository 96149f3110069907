from typing import Any

from django.core.management.base import CommandParser

from annotate.coding import notes
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "List the units that coders have flagged or skipped, with their comments."
    example = "intercoder inbox debates --done 12"
    shared_options = ("--json",)

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--done", type=int, nargs="+", default=[], metavar="ID", help="mark as handled"
        )
        parser.add_argument("--handled", action="store_true", help="list the handled ones instead")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        notes.set_handled(project, options["done"], handled=True)
        found = notes.inbox(project, handled=options["handled"])
        self.print_records(list(map(notes.note_json, found)), options, "note")
