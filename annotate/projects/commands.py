"""A command that works on one project."""

from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.projects.models import Project
from annotate.projects.queries import get_project

# The options that several commands take, each under one spelling and one explanation.
_SHARED: dict[str, dict[str, Any]] = {
    "--json": {"action": "store_true", "help": "print JSON and nothing else"},
    "--question": {"metavar": "CODE", "help": "needed where the project has several questions"},
    "--round": {
        "action": "append",
        "default": [],
        "dest": "rounds",
        "metavar": "NAME",
        "help": "needed where the project has several rounds; repeat it to pool rounds",
    },
    "--release": {"type": int, "metavar": "N", "help": "the gold release (default: the newest)"},
    "--reference": {"metavar": "gold|METHOD", "help": "what is taken as true (default: gold)"},
    "--splits": {
        "metavar": "all|train,dev,test",
        "help": "the part of the gold to use (default: what no compared method has seen)",
    },
}


def add_shared_options(parser: CommandParser, names: tuple[str, ...]) -> None:
    for name in names:
        parser.add_argument(name, **_SHARED[name])


class ProjectCommand(PlainCommand):
    shared_options: tuple[str, ...] = ()
    project_metavar = "PROJECT"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar=self.project_metavar)
        self.add_own_arguments(parser)
        add_shared_options(parser, self.shared_options)

    def add_own_arguments(self, parser: CommandParser) -> None:
        pass

    def handle(self, *args: Any, **options: Any) -> None:
        self.run(get_project(options["project"]), options)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        raise NotImplementedError
