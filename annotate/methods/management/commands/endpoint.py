import sys
from getpass import getpass
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.base.errors import Refusal
from annotate.methods.llms import endpoints
from annotate.methods.llms.checks import check_endpoint
from annotate.projects.commands import add_shared_options


class Command(PlainCommand):
    help = "List, add, test or remove the OpenAI-compatible servers that leads may send texts to."
    example = "intercoder endpoint add ollama http://127.0.0.1:11434/v1"

    def add_arguments(self, parser: CommandParser) -> None:
        actions = ("list", "add", "test", "remove")
        parser.add_argument("action", nargs="?", choices=actions, default="list")
        parser.add_argument("name", metavar="NAME", nargs="?")
        parser.add_argument("url", metavar="ADDRESS", nargs="?")
        # Never an argument, which the shell's history and the list of processes would show.
        parser.add_argument(
            "--ask-key", action="store_true", help="ask for a key, or read it from a pipe"
        )
        add_shared_options(parser, ("--json",))

    def handle(self, *args: Any, **options: Any) -> None:
        action, name = options["action"], options["name"]
        if action == "list":
            self._list(as_json=options["json"])
        elif not name:
            raise Refusal(f"Name the endpoint to {action}.")
        elif action == "add":
            key = _read_key() if options["ask_key"] else ""
            message = endpoints.save_endpoint(name=name, url=options["url"] or "", key=key)
            self.print_outcome(message, options)
        else:
            act = check_endpoint if action == "test" else endpoints.remove_endpoint
            self.print_outcome(act(name), options)

    def _list(self, *, as_json: bool) -> None:
        found = endpoints.every_endpoint()
        if as_json:
            self.print_json([endpoint.as_json() for endpoint in found])
        elif found:
            rows = [(e.name, e.url, "set" if e.key else "none", e.where) for e in found]
            self.print_table(["name", "address", "key", "where"], rows)
        else:
            self.stdout.write(f"There is no endpoint yet. For example: {self.example}")


def _read_key() -> str:
    key = getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()
    if not key.strip():
        raise Refusal("No key was given. Leave out --ask-key for an endpoint that needs none.")
    return key
