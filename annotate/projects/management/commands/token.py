from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.projects import accounts


class Command(PlainCommand):
    help = "Print a new API token, to be sent as the header “Authorization: Token ...”."
    example = "intercoder token anna"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(accounts.issue_token(accounts.get_user(options["username"])))
