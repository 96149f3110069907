from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.methods.dictionary import read_word_lists, run_dictionary
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Run a dictionary on every unit. A unit gets the category with most matches."
    example = "intercoder run debates dictionary words.yaml --name tone-words"
    shared_options = ("--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=["dictionary"])
        parser.add_argument(
            "file", metavar="FILE", type=Path, help="YAML: a list under each category"
        )
        parser.add_argument("--name", required=True, metavar="METHOD")
        parser.add_argument("--category", metavar="CODE", help="FILE is one plain list, for this")
        parser.add_argument(
            "--otherwise",
            metavar="CODE",
            help="for no match or a tie (default: the one category without words, else no answer)",
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        with self.progress_bar("Running") as progress:
            message = run_dictionary(
                project=project,
                words=read_word_lists(options["file"], options["category"]),
                by=None,
                progress=progress,
                **{name: options[name] for name in ("name", "question", "otherwise")},
            )
        self.print_outcome(message, options)
