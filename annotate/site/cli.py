"""The `intercoder` command."""

import io
import os
import sys

COMMANDS = {
    "demo": "Load the example project and start the server",
    "serve": "Start the server",
    "create": "Create a project",
    "codebook": "Show or revise a project's codebook",
    "import": "Import units, labels, gold, predictions or known answers from a file",
    "corpus": "Search the corpus, exclude units, or remove an import",
    "invite": "Add someone to a project, and print their link",
    "team": "List a project's members, change their roles, or remove one",
    "token": "Print a new API token for someone",
    "link": "Print a link that sets someone's password",
    "sample": "Draw a random sample, or enlarge one",
    "train": "Open a training round",
    "round": "Open, change or close a round of coding",
    "crowd": "Make a round's link for crowd workers, or list them",
    "progress": "Show progress by coder",
    "inbox": "List what coders have flagged or skipped",
    "exclude": "Leave a coder's labels out, or count them again",
    "agreement": "Show how far coders agree, in a project or a file",
    "adjudicate": "List the contested units, or decide one",
    "gold": "Freeze the next gold release, or compare two",
    "run": "Run a dictionary, an LLM or a classifier",
    "methods": "List the methods, or show one's record",
    "score": "Count a dictionary's entries in a file of texts, without a project",
    "endpoint": "List, add, test or remove the servers that LLMs run on",
    "llm": "Preview or try a prompt, or give an LLM's agreement with itself",
    "dictionary": "Show what to change in a dictionary, or print it",
    "compare": "Compare the methods with gold",
    "errors": "List the units that a method gets wrong",
    "export": "Write units, labels, gold, predictions or other tables to a file",
    "log": "Show who changed what, and when",
    "backup": "Write a backup of everything",
    "restore": "Replace everything with a backup",
}
_HELP = ("-h", "--help")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if not arguments or arguments[0] in _HELP:
        print(_overview())
    elif arguments[0] == "--version":
        from importlib.metadata import version

        print(version("intercoder"))
    else:
        try:
            _run(arguments)
        except KeyboardInterrupt:
            sys.exit(130)


def _overview() -> str:
    lines = [f"  {name:<11}{purpose}" for name, purpose in COMMANDS.items()]
    closing = "Each has an example under: intercoder COMMAND --help"
    return "\n".join(["usage: intercoder COMMAND ...", "", *lines, "", closing])


def _run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotate.site.settings"
    # The matrices are small, and idle BLAS threads would spin on the cores that serve coders.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", line_buffering=True)

    import django
    from django.core.management import execute_from_command_line, get_commands
    from django.db import DatabaseError

    from annotate.base.errors import Refusal

    name = arguments[0]
    try:
        django.setup()
        if name not in get_commands():
            sys.exit(f"There is no command “{name}”.\n\n{_overview()}")
        if name in COMMANDS and name != "restore" and not set(arguments) & set(_HELP):
            from annotate.site.database import migrate

            migrate()
    except Refusal as refusal:
        sys.exit(str(refusal))
    except (OSError, DatabaseError) as error:
        sys.exit(f"The data folder (INTERCODER_HOME) cannot be used: {error}")
    execute_from_command_line(["intercoder", *arguments])
