from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.coding.queries import get_round
from annotate.crowd import queries, services
from annotate.files import writing
from annotate.projects import addresses
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Make or revoke a round's link for crowd workers, or list the workers for payment."
    example = (
        'intercoder crowd debates main --workers 40 --units-each 50 --consent "I take part freely."'
    )
    shared_options = ("--json",)

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("round", metavar="ROUND")
        action = parser.add_mutually_exclusive_group().add_argument
        action("--workers", type=int, metavar="N", help="make the link, for at most N workers")
        action("--revoke", action="store_true", help="let nobody new in")
        action("--let-return", metavar="CODER", help="let a worker enter again in another browser")
        action("-o", "--output", metavar="FILE", type=Path, help="write the list of workers")
        parser.add_argument("--consent", default="", metavar="TEXT", help="that workers agree to")
        parser.add_argument("--units-each", type=int, metavar="N")
        parser.add_argument(
            "--completion-code", default="", metavar="CODE", help="default: made up"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        round = get_round(project, options["round"])
        if options["workers"] is not None:
            terms = {name: options[name] for name in ("consent", "units_each", "completion_code")}
            services.open_link(round=round, max_workers=options["workers"], by=None, **terms)
        link = queries.get_link(round)
        if options["revoke"]:
            services.revoke_link(link=link, by=None)
        if options["let_return"]:
            services.let_return(link=link, name=options["let_return"], by=None)
        if options["output"]:
            writing.save(queries.payment_sheet(link), options["output"])
        about = queries.link_json(link, addresses.announced().url)
        if options["json"]:
            self.print_json(about)
            return
        self.stdout.write(about["link"] or "The link is revoked.")
        if options["workers"] is None:
            self.stdout.write(f"The completion code is {about['completion_code']}.")
            self.print_rows(about["workers"])
