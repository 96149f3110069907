from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

import scoring
from annotate.base.commands import PlainCommand
from annotate.files import writing
from annotate.methods.dictionaries.pasting import split_entries
from annotate.methods.dictionaries.reading import read_dictionary
from annotate.methods.dictionaries.score_table import read_texts, score_table
from annotate.projects.commands import add_shared_options


class Command(PlainCommand):
    help = "Score a file of texts with a dictionary, and print CSV. It needs no project."
    example = "intercoder score words.yaml speeches.csv"

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("dictionary", metavar="DICTIONARY", type=Path, help="in any format")
        add("texts", metavar="TEXTS", type=Path, help="a sheet, or a .txt file with a text a line")
        add("--id", metavar="COL", help="the column of ids (default: id, or else row numbers)")
        add("--text", metavar="COL", help="the column of texts (default: text)")
        add("--depth", metavar="N", type=int, help="join categories that are nested deeper")
        for side in ("positive", "negative"):
            about = f"a list on the {side} side of net tone; repeat it (default: by its name)"
            add(f"--{side}", metavar="LIST", action="append", default=[], help=about)
        add("--negation", action="store_true", help="handle negation, with English negators")
        add("--negators", metavar="a,b,c", default="", help="handle negation, with these")
        add("-o", "--output", metavar="FILE", type=Path, help="write .csv, .xlsx or .jsonl")
        add_shared_options(parser, ("--json",))

    def handle(self, *args: Any, **options: Any) -> None:
        words, notes = read_dictionary(options["dictionary"])
        texts = read_texts(options["texts"], options["id"], options["text"])
        english = scoring.NEGATORS if options["negation"] else ()
        for note in notes:
            self.stderr.write(note, str)
        with self.progress_bar("Scoring") as progress:
            sheet = score_table(
                words,
                texts,
                negators=split_entries(options["negators"]) or english,
                progress=progress,
                **{name: options[name] for name in ("depth", "positive", "negative")},
            )
            if options["output"]:
                writing.save(sheet, options["output"])
            elif options["json"]:
                header = sheet.header
                self.print_json([dict(zip(header, row, strict=True)) for row in sheet.rows])
            else:
                for piece in writing.encode(sheet, "csv"):
                    self.stdout.write(piece.decode("utf-8-sig").replace("\r\n", "\n"), ending="")
