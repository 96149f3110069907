from typing import Any

from annotate.projects import audit
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Show who changed what in a project, and when, the latest first."
    example = "intercoder log debates"
    shared_options = ("--json",)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        entries = audit.entries(project)
        if options["json"]:
            self.print_json(list(map(audit.entry_json, entries)))
        else:
            self.print_table(["when (UTC)", "who", "what", "details"], map(audit.in_words, entries))
