from typing import Any

from django.core.management.base import CommandParser

from annotate.corpus.arguments import add_sample_arguments, filter_from
from annotate.corpus.samples import draw_sample
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Draw a seeded random sample of units, for one or more rounds to use."
    example = "intercoder sample debates pilot --size 100 --min-words 5"

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        add_sample_arguments(parser)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        sample = draw_sample(
            project=project,
            name=options["name"],
            size=options["size"],
            frame=filter_from(options),
            seed=options["seed"],
            by=None,
        )
        self.stdout.write(
            f"Drew {sample.size:,} of {sample.frame_size:,} ({sample.frame_description}) "
            f"with the seed {sample.seed}."
        )
