from typing import Any

from django.core.management.base import CommandParser

from annotate.base.errors import Refusal
from annotate.base.pairs import split_pair
from annotate.base.wording import counted, listed, quoted
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.files.typesetting import as_text
from annotate.methods.dictionaries import versions
from annotate.methods.dictionaries.review import Review
from annotate.methods.dictionaries.words import as_yaml
from annotate.projects.commands import ProjectCommand
from annotate.projects.models import Project


class Command(ProjectCommand):
    help = (
        "Show what to change in a dictionary, from gold's train and dev splits. "
        "Later versions are then judged on the test split."
    )
    example = "intercoder dictionary debates tone-words --add neg=crisis"
    shared_options = ("--question", "--json")

    def add_own_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("method", metavar="METHOD")
        parser.add_argument("--number", type=int, metavar="N", help="a version (default: newest)")
        for verb in ("add", "remove"):
            about = f"{verb} an entry, and run the new version on gold; repeat it"
            parser.add_argument(
                f"--{verb}", metavar="CODE=ENTRY", action="append", default=[], help=about
            )
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--print", action="store_true", help="only print its words, as YAML")
        instead.add_argument("--versions", action="store_true", help="only list its versions")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        question, name = get_question(project, options["question"], ONE_CATEGORY), options["method"]
        every = versions.versions_of(question, name)
        version = versions.numbered(every, options["number"])
        if options["add"] or options["remove"]:
            edits = {verb: list(map(_edit, options[verb])) for verb in ("add", "remove")}
            settings = versions.with_edits(question, version.run.settings, **edits)
            with self.progress_bar("Running") as progress:
                versions.save(question, name, settings, None, progress)
            every = versions.versions_of(question, name)
            version = every[-1]
        if options["versions"]:
            (self.print_json if options["json"] else self.print_rows)([v.as_json() for v in every])
        elif options["json"]:
            self.print_json(version.words if options["print"] else Review(version).as_json())
        elif options["print"]:
            self.stdout.write(as_yaml(version.words), ending="")
        else:
            self._print_review(Review(version))

    def _print_review(self, review: Review) -> None:
        write, figures, number = self.stdout.write, review.figures, review.version.number
        write(f"Version {number}, on {counted(figures.n, 'unit')} of the train and dev splits")
        write(f"Accuracy {as_text(figures.accuracy)}, macro F1 {as_text(figures.macro_f1)}")
        if review.earlier_figures:
            gained, lost = (len(review.selections[key]) for key in ("gained", "lost"))
            write(f"Since version {number - 1}: {gained:,} gained, {lost:,} lost")
        if review.misleading:
            write("\nEntries behind false positives")
            self.print_rows(review.misleading)
        for group in review.missed:
            if group["words"]:
                missed = counted(group["n_missed"], "missed unit")
                write(f"\nWords typical of the {missed} of {group['category']}")
                self.print_rows(group["words"])
        for code, entries in review.never_matching.items():
            write(f"\nEntries for {code} that never match: {listed(entries, 30)}")


def _edit(written: str) -> tuple[str, str]:
    category, entry = split_pair(written, "neg=crisis")
    if not entry:
        raise Refusal(f"{quoted(written)} needs a category and an entry, as in neg=crisis.")
    return category, entry
