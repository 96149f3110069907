from typing import Any

from django.core.management.base import CommandParser
from django.utils.text import Truncator

from annotate.base.wording import counted
from annotate.corpus import queries
from annotate.corpus.arguments import add_filter_arguments, filter_from
from annotate.corpus.filters import UnitFilter
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow import services as workflow

_UNITS_SHOWN = 20


class Command(ProjectCommand):
    help = "Search the corpus, exclude or restore the units found, or remove an import."
    example = "intercoder corpus debates --where speaker=Chair --exclude"
    shared_options = ("--json",)

    def add_own_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--exclude", action="store_true", help="stop sampling and coding them")
        action.add_argument("--restore", action="store_true", help="undo --exclude")
        action.add_argument("--remove-import", type=int, metavar="N", help="if it has no labels")
        add_filter_arguments(parser)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        chosen = filter_from(options)
        if options["remove_import"] is not None:
            batch = queries.get_batch(project, options["remove_import"])
            self.print_outcome(workflow.remove_import(batch=batch, by=None), options)
        elif options["exclude"] or options["restore"]:
            excluded = options["exclude"]
            done = workflow.set_excluded(project=project, chosen=chosen, excluded=excluded, by=None)
            self.print_outcome(done, options)
        else:
            self._show(project, chosen, as_json=options["json"])

    def _show(self, project: Project, chosen: UnitFilter, *, as_json: bool) -> None:
        units = queries.with_document_keys(chosen.units(project))
        n, first = units.count(), queries.units_json(project, units[:_UNITS_SHOWN])
        imports = [queries.batch_json(batch) for batch in project.batches.order_by("pk")]
        if as_json:
            self.print_json({"imports": imports, "count": n, "first_units": first})
            return
        self.print_table(
            ["import", "file", "units"], [(i["id"], i["file"], i["n_units"]) for i in imports]
        )
        self.stdout.write(f"\n{counted(n, 'included unit')} found")
        rows = [(unit["id"], Truncator(" ".join(unit["text"].split())).chars(90)) for unit in first]
        self.print_table(["id", "text"], rows)
