from typing import Any

from django.core.management.base import CommandParser

from annotate.base.wording import counted, listed
from annotate.coding.queries import get_rounds
from annotate.gold import queries, services
from annotate.gold.models import Rule
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Freeze the next gold release from the coders' labels. A tie is left unresolved."
    example = "intercoder gold debates --round main --min-votes 2"
    shared_options = ("--question", "--round", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--rule", default=Rule.MAJORITY, help="majority")
        parser.add_argument(
            "--min-votes", type=int, default=1, metavar="N", help="fewer leave a unit unresolved"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        with self.progress_bar("Freezing") as progress:
            release = services.freeze(
                project=project,
                rounds=get_rounds(project, options["rounds"]),
                by=None,
                progress=progress,
                **{name: options[name] for name in ("question", "rule", "min_votes")},
            )
        if options["json"]:
            self.print_json(queries.release_json(release))
            return
        self.stdout.write(f"Gold release {release.number} is frozen.")
        for question in release.questions.all():
            summary = queries.summary(release, question)
            how = ", ".join(f"{n:,} {decision}" for decision, n in summary.by_decision.items())
            self.stdout.write(
                f"{question.code}: {counted(summary.n_gold, 'gold label')}. All units: {how}."
            )
            unresolved = queries.unresolved(release).filter(question=question)
            if keys := listed(unresolved.values_list("unit__key", flat=True), limit=50):
                self.stdout.write(f"Unresolved: {keys}")
