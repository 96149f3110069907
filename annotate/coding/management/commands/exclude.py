from typing import Any

from django.core.management.base import CommandParser

from annotate.coding.steering import set_exclusion
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.projects.queries import get_coder


class Command(ProjectCommand):
    help = "Leave a coder's labels out of reliability and new gold, or count them again."
    example = 'intercoder exclude debates ben --reason "failed the checks"'

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("coder", metavar="CODER")
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("--reason", metavar="TEXT")
        action.add_argument("--undo", action="store_true")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        coder = get_coder(project, options["coder"])
        self.stdout.write(set_exclusion(coder=coder, reason=options["reason"], by=None))
