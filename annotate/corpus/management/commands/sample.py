from typing import Any

from django.core.management.base import CommandParser

from annotate.corpus import queries
from annotate.corpus.arguments import add_sample_arguments, filter_from
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow import sampling

_PASSED_ON = ("name", "size", "seed", "documents", "by_column", "by_method", "question", "equal")


class Command(ProjectCommand):
    help = "Draw a seeded random sample for one or more rounds to use, or enlarge one."
    example = "intercoder sample debates main --size 300 --by-column party --equal"
    shared_options = ("--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        design = parser.add_mutually_exclusive_group().add_argument
        design("--by-column", default="", metavar="COL", help="stratify by this metadata")
        design("--by-method", default="", metavar="METHOD", help="stratify by its predictions")
        design("--documents", action="store_true", help="draw whole documents; --size counts those")
        design("--enlarge", type=int, metavar="N", help="draw N more for an existing sample")
        parser.add_argument("--equal", action="store_true", help="equally many from each stratum")
        parser.add_argument("--stratum", default="", help="the only one to enlarge")
        add_sample_arguments(parser)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["enlarge"] is None:
            given = {name: options[name] for name in _PASSED_ON}
            sample = sampling.draw(project=project, frame=filter_from(options), by=None, **given)
            message = (
                f"Drew {sample.size:,} of {sample.frame_size:,} ({sample.frame_description}) "
                f"with the seed {sample.seed}."
            )
        else:
            sample = queries.get_sample(project, options["name"])
            message = sampling.enlarge(
                sample=sample, more=options["enlarge"], stratum=options["stratum"], by=None
            )
        about = queries.sample_json(sample)
        if options["json"]:
            self.print_json(about)
            return
        self.stdout.write(message)
        if sample.stratified_by:
            self.print_rows(
                [s | {"probability": f"{s['probability']:.4g}"} for s in about["strata"]]
            )
