from typing import Any

from annotate.coding import progress, queries
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Show how many units each coder has done, in every round or in the named ones."
    example = "intercoder progress debates"
    shared_options = ("--round", "--json")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        rounds = queries.named_or_all_rounds(project, options["rounds"])
        if options["json"]:
            self.print_json(list(map(progress.round_json, rounds)))
            return
        if not rounds:
            self.stdout.write(queries.NO_ROUNDS)
        for round in rounds:
            coders = [coder.as_json() for coder in progress.by_coder(round)]
            done = f"{sum(coder['done'] for coder in coders):,} of {round.n_assignments:,}"
            self.stdout.write(
                f"{round.name} ({round.state}): {'training' if round.is_training else done}"
            )
            self.print_rows(coders)
            self.stdout.write()
