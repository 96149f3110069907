from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.codebook.spec import Codebook
from annotate.workflow.services import start_project


class Command(PlainCommand):
    help = "Create a project."
    example = "intercoder create debates --codebook codebook.yaml"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="a short name, used in its URLs")
        parser.add_argument("--codebook", metavar="FILE", type=Path, help="as YAML")
        parser.add_argument("--title", default="", help="as pages show it")

    def handle(self, *args: Any, **options: Any) -> None:
        codebook = None
        if options["codebook"]:
            with options["codebook"].open("rb") as file:
                codebook = Codebook.from_file(file)
        project = start_project(
            slug=options["project"], title=options["title"], codebook=codebook, by=None
        )
        self.stdout.write(f"Created the project {project.slug}.")
