from typing import Any

from django.core.management.base import CommandParser

from annotate.base.figures import with_interval
from annotate.base.wording import counted
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.files.typesetting import as_text
from annotate.methods.llms import stability, trials
from annotate.methods.llms.forms import LlmSettings
from annotate.methods.task import CORPUS
from annotate.projects.commands import ProjectCommand, add_shared_options
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = "Preview a prompt and its cost, try it, or give a model's agreement with itself."
    example = "intercoder llm debates try --model llama3.2 --examples 2"

    def add_own_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        preview = actions.add_parser("preview", help="show the prompt and an estimate of tokens")
        trial = actions.add_parser("try", help="ask about ten units outside the test split")
        agreement = actions.add_parser("agreement", help="Krippendorff's alpha between runs")
        for own in (preview, trial):
            own.add_argument("--on", default=CORPUS, metavar="corpus|gold|sample:NAME")
            LlmSettings.add_arguments(own)
        trial.add_argument("--name", default="", metavar="METHOD")
        trial.add_argument(
            "--show-gold", action="store_true", help="later LLM runs are not judged on its split"
        )
        agreement.add_argument(
            "runs",
            metavar="RUN",
            nargs="*",
            help="METHOD, or METHOD@1 for its first run (default: the last model's runs)",
        )
        for own in (preview, trial, agreement):
            add_shared_options(own, ("--question", "--json"))

    def run(self, project: Project, options: dict[str, Any]) -> None:
        question = get_question(project, options["question"], ONE_CATEGORY)
        found: stability.Stability | trials.Preview
        if options["action"] == "agreement":
            found = stability.self_agreement(question, options["runs"])
        else:
            settings = LlmSettings.from_options(options, question)
            given = {"question": question, "on": options["on"], "settings": settings}
            if options["action"] == "preview":
                found = trials.preview(**given, by=None)
            else:
                gold = {"name": options["name"], "show_gold": options["show_gold"]}
                found = trials.try_out(**given, **gold, by=None)
        if options["json"]:
            self.print_json(found.as_json())
        elif isinstance(found, trials.Preview):
            self._print_preview(found, options)
        else:
            self._print_agreement(found)

    def _print_preview(self, preview: trials.Preview, options: dict[str, Any]) -> None:
        if preview.tried:
            self.print_records([unit.as_json() for unit in preview.tried], options)
        else:
            for message in preview.messages:
                self.stdout.write(f"[{message['role']}]\n{message['content']}\n\n")
        self.stdout.write("\n".join(filter(None, [preview.summary, preview.warning])))

    def _print_agreement(self, found: stability.Stability) -> None:
        table = found.table
        self.print_table(table.columns, [list(map(as_text, row)) for row in table.rows])
        alpha = f"{with_interval(found.alpha)}, on {counted(found.alpha.n, 'unit')}"
        lines = [f"\nKrippendorff's alpha ({found.level}): {alpha}", found.alpha.reason]
        self.stdout.write("\n".join(filter(None, [*lines, *found.notes])))
