from typing import Any

from django.core.management.base import CommandParser

from annotate.base.errors import Refusal
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.codebook.queries import get_question
from annotate.codebook.spec import MEASURED
from annotate.codebook.values import as_json
from annotate.coding.queries import get_rounds
from annotate.corpus.queries import get_unit, units_by_id
from annotate.gold import adjudication
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project
from annotate.workflow.reuse import USES, reuse


class Command(ProjectCommand):
    help = (
        "List the contested units that await a decision, the most contested first; or decide one."
    )
    example = 'intercoder adjudicate debates s3_2 --label neg --comment "It is sarcastic."'
    shared_options = ("--question", "--round", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("unit", metavar="UNIT", nargs="?")
        action = parser.add_mutually_exclusive_group().add_argument
        action("--label", help="a category, several with ; between them, or a number")
        action("--ambiguous", action="store_true", help="the unit has no right answer")
        action("--decided", action="store_true", help="list the decisions instead")
        parser.add_argument("--comment", default="", help="a training unit's explanation")
        parser.add_argument("--use", choices=USES, help="make the decided unit one of these")
        parser.add_argument(
            "--limit", type=int, default=100, metavar="N", help="units to list (default: 100)"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        question = get_question(project, options["question"], MEASURED)
        if bool(options["unit"]) != bool(
            options["label"] or options["ambiguous"] or options["use"]
        ):
            raise Refusal("Name a unit together with --label, --ambiguous or --use.")
        if options["unit"]:
            self.print_outcome(" ".join(_act(question, options)), options)
        elif options["decided"]:
            decided = adjudication.latest_verdicts(question)
            self.print_records(list(map(adjudication.verdict_json, decided)), options)
        else:
            docket = adjudication.Docket(question, get_rounds(project, options["rounds"]), None)
            first = docket.undecided()[: options["limit"]]
            units = units_by_id(first)
            self.print_records([docket.case(units[pk]).as_json() for pk in first], options)


def _act(question: Question, options: dict[str, Any]) -> list[str]:
    unit, done = get_unit(question.project, options["unit"]), []
    if options["label"] or options["ambiguous"]:
        answer = as_json(Domain(question).read(options["label"])) if options["label"] else None
        adjudication.decide(
            question=question, unit=unit, answer=answer, comment=options["comment"], by=None
        )
        done.append("The decision will count in the next release.")
    if options["use"]:
        done.append(reuse(question=question, unit=unit, use=options["use"], by=None))
    return done
