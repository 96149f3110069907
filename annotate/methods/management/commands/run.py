from argparse import RawDescriptionHelpFormatter
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import accept_negative_lists
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.methods.kinds import every_kind, get_kind
from annotate.methods.running import run_method
from annotate.methods.task import CORPUS
from annotate.projects.commands import ProjectCommand, add_shared_options
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Run a method. Each kind has its own options: intercoder run PROJECT KIND --help"
    example = "intercoder run debates dictionary words.yaml --name tone-words"

    def add_own_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
        for name, kind in every_kind().items():
            own = kinds.add_parser(
                name,
                help=kind.purpose,
                description=kind.purpose,
                epilog=f"example:\n  {kind.example}",
                formatter_class=RawDescriptionHelpFormatter,
            )
            accept_negative_lists(own)
            own.add_argument("--name", required=True, metavar="METHOD")
            own.add_argument("--on", default=CORPUS, metavar="corpus|gold|sample:NAME")
            add_shared_options(own, ("--question", "--json"))
            kind.Form.add_arguments(own)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        question = get_question(project, options["question"], ONE_CATEGORY)
        with self.progress_bar("Running") as progress:
            message = run_method(
                project=project,
                question=question.code,
                settings=get_kind(options["kind"]).Form.from_options(options, question),
                by=None,
                progress=progress,
                **{name: options[name] for name in ("kind", "name", "on")},
            )
        self.print_outcome(message, options)
