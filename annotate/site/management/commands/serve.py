from typing import Any

from annotate.projects import accounts
from annotate.site.commands import ServerCommand


class Command(ServerCommand):
    help = "Start the web server and the worker. The server keeps seven daily backups."
    example = "intercoder serve --host 0.0.0.0 --port 8080"

    def handle(self, *args: Any, **options: Any) -> None:
        def way_in() -> tuple[str, str] | None:
            link = accounts.link_for_operator()
            return ("Set up your account with this one-time link:", link) if link else None

        self.serve(options, way_in)
