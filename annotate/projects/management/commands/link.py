from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.projects import accounts, addresses
from annotate.projects.models import Link


class Command(PlainCommand):
    help = "Print a one-time link that sets a new password, for someone who has lost theirs."
    example = "intercoder link anna"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *args: Any, **options: Any) -> None:
        user = accounts.get_user(options["username"])
        link = accounts.issue_link(Link.Purpose.SET_PASSWORD, user=user)
        self.stdout.write(addresses.announced().url + link)
