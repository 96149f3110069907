from typing import Any

from django.core.management.base import CommandParser

from annotate.base.wording import counted
from annotate.coding.rounds import open_training
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Open a training round, in which coders see the right answer after each unit."
    example = "intercoder train debates practice --units known --size 20 --pass-mark 80"

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--units", required=True, metavar="SET", help="of known units")
        parser.add_argument("--size", type=int, metavar="N", help="default: the whole set")
        parser.add_argument("--pass-mark", type=int, default=0, metavar="PERCENT")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        given = {name: options[name] for name in ("name", "units", "size", "pass_mark")}
        round = open_training(project=project, by=None, **given)
        self.stdout.write(f"Opened the training “{round.name}”: {counted(round.n_units, 'unit')}.")
