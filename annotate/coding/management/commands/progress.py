from typing import Any

from annotate.coding import queries
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Show how many units each coder has done, in every round or in the named ones."
    example = "intercoder progress debates"
    shared_options = ("--round", "--json")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        rounds = [
            queries.round_json(round)
            for round in queries.named_or_all_rounds(project, options["rounds"])
        ]
        if options["json"]:
            self.print_json(rounds)
            return
        if not rounds:
            self.stdout.write(queries.NO_ROUNDS)
        for round in rounds:
            done = sum(coder["done"] for coder in round["coders"])
            state = "open" if round["open"] else "closed"
            self.stdout.write(f"{round['name']} ({state}): {done:,} of {round['n_assignments']:,}")
            self.print_table(
                ["coder", "done", "held", "surplus"], [list(c.values()) for c in round["coders"]]
            )
            self.stdout.write()
