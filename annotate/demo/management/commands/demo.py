from typing import Any

from annotate.site.commands import ServerCommand


class Command(ServerCommand):
    help = "Load an invented example project, start the server, and print a link that signs you in."
    example = "intercoder demo --port 8080"

    def handle(self, *args: Any, **options: Any) -> None:
        from annotate.demo.services import link_into_demo

        self.serve(options, lambda: ("Open the example with this one-time link:", link_into_demo()))
