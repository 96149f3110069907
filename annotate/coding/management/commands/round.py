from dataclasses import fields
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.errors import Refusal
from annotate.base.wording import counted
from annotate.codebook.queries import get_category
from annotate.coding import queries, rounds, steering
from annotate.corpus.arguments import add_sample_arguments, filter_from
from annotate.corpus.queries import get_sample
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project

_SWITCHES = {
    "pause": "hand out nothing for now",
    "resume": "go on after a pause",
    "discuss": "show a closed round's disagreements to its coders",
    "end-discussion": "hide them again",
}
_ON_A_CODER = {
    "add": "give them a share, or let them back in",
    "hand-back": "give their open work to the others",
    "admit": "let them code without passing the training",
}


class Command(ProjectCommand):
    help = "Open a round, by default as a queue for the project's coders; or change or close one."
    example = "intercoder round debates main --coders-per-unit 3 --size 500"
    shared_options = ("--question",)

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        action = parser.add_mutually_exclusive_group(required=True).add_argument
        action("--coders-per-unit", type=int, metavar="K", help="open the round")
        action("--close", action="store_true", help="stop handing out units")
        action("--change-k", type=int, metavar="K", help="claimed work is kept")
        action("--cap", nargs=2, metavar=("CODER", "N|none"), help="the most units that they get")
        for name, purpose in _SWITCHES.items():
            action(f"--{name}", dest=name, action="store_true", help=purpose)
        for name, purpose in _ON_A_CODER.items():
            action(f"--{name}", dest=name, metavar="CODER", help=purpose)
        plan = parser.add_argument_group("the plan of a new round").add_argument
        plan("--sample", help="an earlier sample, in place of a new one")
        plan("--new-only", action="store_true", help="leave out what its earlier rounds have")
        plan("--recode", metavar="CATEGORY", help="the units with this label, after splitting it")
        plan("--balanced", action="store_true", help="equal shares, and equal overlap of pairs")
        plan("--coder", action="append", dest="coders", help="of a balanced plan (default: all)")
        plan("--reliability-units", type=int, metavar="N", help="N get K coders, and the rest one")
        plan("--tie-break", action="store_true", help="one more coder where they disagree")
        plan("--by-document", action="store_true", help="each document's units together, in order")
        plan("--training", metavar="ROUND", help="that coders must pass first")
        plan("--checks", metavar="SET", help="of known units, mixed in unannounced")
        plan("--check-every", type=int, metavar="N", help="one unit in N (default: 10)")
        plan("--retest-every", type=int, metavar="N", help="one unit in N is their own earlier one")
        plan("--show", action="append", metavar="COLUMN", help="metadata that coders see")
        add_sample_arguments(parser)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["coders_per_unit"] is not None:
            self._open(project, options)
            return
        round = queries.get_round(project, options["name"])
        if options["close"]:
            rounds.close_round(round=round, by=None)
            self.stdout.write("The round is closed.")
        else:
            self.stdout.write(steering.steer(round=round, by=None, **_order(options)))

    def _open(self, project: Project, options: dict[str, Any]) -> None:
        names = ("name", "size", "seed", *(field.name for field in fields(rounds.Plan)))
        sample, recode = options["sample"], options["recode"]
        with self.progress_bar("Opening") as progress:
            round = rounds.open_round(
                project=project,
                sample=get_sample(project, sample) if sample else None,
                recode=get_category(project, options["question"], recode) if recode else None,
                frame=filter_from(options),
                by=None,
                progress=progress,
                **{name: options[name] for name in names if options[name] is not None},
            )
        units, each = counted(round.n_units, "unit"), counted(round.coders_per_unit, "coder")
        on = f"on {round.reliability_units:,} of them" if round.reliability_units else "each"
        self.stdout.write(f"Opened “{round.name}”: {units}, {each} {on}.")
        if missing := max(0, round.coders_per_unit - len(queries.coder_names(project))):
            self.stdout.write(f"To finish it, invite at least {counted(missing, 'more coder')}.")


def _order(options: dict[str, Any]) -> dict[str, Any]:
    if options["cap"]:
        coder, cap = options["cap"]
        if cap != "none" and not cap.isdecimal():
            raise Refusal("A cap is a number of units, or none.")
        return {"action": "cap", "coder": coder, "number": None if cap == "none" else int(cap)}
    if options["change_k"] is not None:
        return {"action": "change-k", "number": options["change_k"]}
    action = next(name for name in _SWITCHES | _ON_A_CODER if options[name] not in (None, False))
    return {"action": action, "coder": options[action] if action in _ON_A_CODER else ""}
