from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.codebook import queries
from annotate.codebook.spec import Codebook
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow.services import revise_codebook


class Command(ProjectCommand):
    help = "Print the codebook as YAML or, given a file, make that its next version."
    example = "intercoder codebook debates codebook.yaml"

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", nargs="?", type=Path)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["file"] is None:
            self.stdout.write(queries.require_version(project).codebook.as_yaml())
            return
        with options["file"].open("rb") as file:
            codebook = Codebook.from_file(file)
        self.stdout.write(revise_codebook(project=project, codebook=codebook, by=None))
