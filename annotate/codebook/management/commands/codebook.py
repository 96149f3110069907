from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.codebook import queries
from annotate.codebook.spec import Codebook
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow import restructuring
from annotate.workflow.services import revise_codebook


class Command(ProjectCommand):
    help = "Print the codebook as YAML; or make its next version from a file, a merge or a split."
    example = "intercoder codebook debates codebook.yaml"
    shared_options = ("--question",)

    def add_own_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group().add_argument
        action("file", metavar="FILE", nargs="?", type=Path)
        action("--changes", action="store_true", help="list what each version changed")
        action("--merge", nargs="+", metavar="CODE", help="answers with these then count as one")
        action("--split", nargs="+", metavar=("CODE", "NAME"), help="a category, then its parts")
        parser.add_argument("--name", default="", help="of the merged category")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        here: dict[str, Any] = {"project": project, "question": options["question"], "by": None}
        if options["merge"]:
            self.stdout.write(
                restructuring.merge(categories=options["merge"], name=options["name"], **here)
            )
        elif options["split"]:
            category, *names = options["split"]
            self.stdout.write(restructuring.split(category=category, names=names, **here))
        elif options["changes"]:
            self._print_changes(project)
        elif options["file"]:
            with options["file"].open("rb") as file:
                codebook = Codebook.from_file(file)
            self.stdout.write(revise_codebook(project=project, codebook=codebook, by=None))
        else:
            self.stdout.write(queries.require_version(project).codebook.as_yaml())

    def _print_changes(self, project: Project) -> None:
        for version in queries.versions(project):
            self.stdout.write(f"Version {version.number}, {version.created_at:%Y-%m-%d}")
            for change in queries.changes_in(version):
                self.stdout.write(f"  {change.what}")
                for sign, text in (("-", change.before), ("+", change.after)):
                    for line in text.splitlines():
                        self.stdout.write(f"    {sign} {line}")
