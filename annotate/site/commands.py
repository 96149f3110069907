"""A command that ends by starting the server."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.projects import addresses


class ServerCommand(PlainCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host",
            default=addresses.DEFAULT_HOST,
            help="0.0.0.0 lets other computers on the network in (default: only this computer)",
        )
        parser.add_argument(
            "--port", type=int, default=addresses.DEFAULT_PORT, help="default: 8000"
        )

    def serve(self, options: dict[str, Any], way_in: Callable[[], tuple[str, str] | None]) -> None:
        """`way_in` may give an invitation to print, and the path of its link."""
        from annotate.site.server import serve

        def greet(url: str) -> None:
            lines = [
                f"Intercoder is running, with its data in {settings.HOME}. Stop it with Ctrl+C."
            ]
            invitation, path = way_in() or ("Open it at:", "/")
            lines += ["", invitation, "", f"    {url}{path}", ""]
            if not (address := addresses.announced()).only_this_computer:
                lines.append(f"Other computers reach it at {address.url}")
            self.stdout.write("\n".join(lines) + "\n")

        serve(options["host"], options["port"], greet)
