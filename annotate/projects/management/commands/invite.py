from typing import Any

from django.core.management.base import CommandParser

from annotate.projects import addresses, services
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project, Role


class Command(ProjectCommand):
    help = "Add someone to a project, and print the one-time link at which they set a password."
    example = "intercoder invite debates anna --role coder"

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument(
            "--role", action="append", required=True, choices=Role.values, help="repeatable"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        invitation = services.invite(
            project=project, username=options["username"], roles=options["role"], by=None
        )
        self.stdout.write(f"{addresses.announced().url}{invitation.link}")
