from typing import Any

from django.core.management.base import CommandParser
from django.utils.text import Truncator

from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.files.typesetting import as_text
from annotate.methods import queries, records
from annotate.methods.removing import remove_method
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "List a project's methods, or show the record of one's newest run."
    example = "intercoder methods debates tone-words"
    shared_options = ("--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("method", metavar="METHOD", nargs="?")
        parser.add_argument("--remove", action="store_true", help="from comparisons and exports")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if not options["method"] and not options["remove"]:
            runs = list(map(queries.run_json, queries.current_runs(project)))
            if options["json"]:
                self.print_json(runs)
            else:
                shown = ("name", "question", "kind", "on", "n_predictions", "n_answered")
                self.print_rows([{key: run[key] for key in shown} for run in runs])
            return
        question = get_question(project, options["question"], ONE_CATEGORY)
        if options["remove"]:
            name = options["method"] or ""
            self.print_outcome(remove_method(question=question, name=name, by=None), options)
            return
        run = queries.get_run(question, options["method"])
        if options["json"]:
            self.print_json(queries.run_json(run))
            return
        self.stdout.write(records.source(run))
        for name, value in records.facts(run):
            self.stdout.write(f"{name}: {Truncator(value).chars(2000)}")
        for table in records.tables(run):
            self.stdout.write(f"\n{table.title}")
            self.print_table(table.columns, [list(map(as_text, row)) for row in table.rows])
