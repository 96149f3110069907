from typing import Any

from django.core.management.base import CommandParser

from annotate.projects import queries
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow.services import change_team


class Command(ProjectCommand):
    help = "List a project's members, after changing someone's roles or removing them."
    example = "intercoder team debates --set anna coder,analyst"
    shared_options = ("--json",)

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--set", nargs=2, metavar=("USERNAME", "ROLES"), help="replace roles")
        parser.add_argument("--remove", metavar="USERNAME", help="end access; labels are kept")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["set"]:
            name, roles = options["set"]
            member = queries.get_teammate(project, name)
            change_team(member=member, roles=roles.split(","), by=None)
        if options["remove"]:
            change_team(
                member=queries.get_teammate(project, options["remove"]), roles=None, by=None
            )
        team = queries.team(project)
        if options["json"]:
            self.print_json([queries.member_json(member) for member in team])
        else:
            self.print_table(["username", "roles"], [(m.name, ", ".join(m.roles)) for m in team])
