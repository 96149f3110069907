from typing import Any

from django.core.management.base import CommandParser

from annotate.base.wording import counted
from annotate.coding import queries, rounds
from annotate.corpus.arguments import add_sample_arguments, filter_from
from annotate.corpus.queries import get_sample
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Open a round as a queue for the project's coders, or close one."
    example = "intercoder round debates main --coders-per-unit 3 --size 500"

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("--coders-per-unit", type=int, metavar="K")
        action.add_argument("--close", action="store_true", help="stop handing out units")
        parser.add_argument("--sample", help="an earlier sample, in place of a new one")
        parser.add_argument(
            "--show", action="append", default=[], metavar="COLUMN", help="metadata that coders see"
        )
        add_sample_arguments(parser)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["close"]:
            rounds.close_round(round=queries.get_round(project, options["name"]), by=None)
            self.stdout.write("The round is closed.")
            return
        with self.progress_bar("Opening") as progress:
            round = rounds.open_round(
                project=project,
                sample=get_sample(project, options["sample"]) if options["sample"] else None,
                frame=filter_from(options),
                by=None,
                progress=progress,
                **{
                    key: options[key] for key in ("name", "coders_per_unit", "size", "seed", "show")
                },
            )
        units, each = counted(round.n_units, "unit"), counted(round.coders_per_unit, "coder")
        self.stdout.write(f"Opened “{round.name}”: {units}, {each} each.")
        if missing := max(0, round.coders_per_unit - len(queries.coder_names(project))):
            self.stdout.write(f"To finish it, invite at least {counted(missing, 'more coder')}.")
