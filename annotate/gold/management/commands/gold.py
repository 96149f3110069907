from typing import Any

from django.core.management.base import CommandParser

from annotate.base.wording import counted, listed
from annotate.coding.queries import get_rounds
from annotate.gold import differences, queries, services
from annotate.gold.models import Release, Rule
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Freeze the next gold release, in which a tie is left unresolved; or look at releases."
    example = "intercoder gold debates --round main --min-votes 2"
    shared_options = ("--question", "--round", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group().add_argument
        action("--rule", default=Rule.MAJORITY, help=f"one of: {listed(services.RULES)}")
        action("--show", type=int, metavar="N", help="describe this release instead")
        action("--compare", type=int, nargs=2, metavar="N", help="list what differs between two")
        parser.add_argument(
            "--min-votes", type=int, default=1, metavar="N", help="fewer leave a unit unresolved"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["compare"]:
            before, after = options["compare"]
            self._print_differences(differences.of(project, before, after, None), options)
            return
        if options["show"] is not None:
            release = queries.get_release(project, str(options["show"]))
        else:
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
        else:
            self._print_release(release)

    def _print_release(self, release: Release) -> None:
        self.stdout.write(f"Gold release {release.number} is frozen.")
        for code, about in release.report.items():
            how = ", ".join(f"{n:,} {decision}" for decision, n in about["decisions"].items())
            self.stdout.write(
                f"{code}: {counted(about['n_gold'], 'gold label')}. All units: {how}."
            )
            unresolved = queries.unresolved(release, code)
            if keys := listed(unresolved.values_list("unit__key", flat=True), limit=50):
                self.stdout.write(f"Unresolved: {keys}")
            for warning in filter(None, [*queries.warnings(about), queries.thin_warning(about)]):
                self.stdout.write(warning)
        self.stdout.write(f"SHA-256: {release.content_hash}")

    def _print_differences(self, found: differences.Differences, options: dict[str, Any]) -> None:
        units = [difference._asdict() for difference in found.units]
        if options["json"]:
            self.print_json({**found.as_json(), "units": units})
            return
        self.stdout.write(", ".join(f"{n:,} {kind}" for kind, n in found.counts.items()))
        self.print_rows(units)
