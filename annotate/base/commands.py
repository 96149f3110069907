"""What every `intercoder` command shares: plain errors, JSON output and a progress bar."""

import json
import os
import re
import sqlite3
import sys
from argparse import RawDescriptionHelpFormatter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.management.base import BaseCommand, CommandParser
from django.db import OperationalError

from annotate.base.errors import Refusal
from annotate.base.staging import Progress
from annotate.base.wording import counted

T = TypeVar("T")


def accept_negative_lists(parser: CommandParser) -> None:
    """So that the codes in "--categories -1,0,1" are a value and not an option."""
    parser._negative_number_matcher = re.compile(r"-\.?\d")


class PlainCommand(BaseCommand):
    example: str
    requires_system_checks: list[str] = []  # they would import every page
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(
            "intercoder",
            subcommand,
            epilog=f"example:\n  {self.example}",
            formatter_class=RawDescriptionHelpFormatter,
            **kwargs,
        )
        accept_negative_lists(parser)
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            message = str(refusal)
        except (OperationalError, sqlite3.OperationalError) as error:
            message = f"The database could not be used: {error}."
        except BrokenPipeError:  # whoever was reading, such as `head`, has enough
            os._exit(0)
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        sys.exit(message)

    def print_json(self, content: Any) -> None:
        self.stdout.write(json.dumps(content, indent=2, allow_nan=False))

    def print_outcome(self, message: str, options: dict[str, Any]) -> None:
        self.stdout.write(json.dumps({"message": message}) if options["json"] else message)

    def print_records(
        self, records: list[dict[str, Any]], options: dict[str, Any], noun: str = "unit"
    ) -> None:
        """As JSON, or as a block of lines a record: texts are too long for a table."""
        if options["json"]:
            self.print_json(records)
            return
        for record in records:
            for name, value in record.items():
                if isinstance(value, dict):
                    value = "; ".join(f"{key}: {item}" for key, item in value.items())
                self.stdout.write(f"{name:<11}{'' if value is None else value}")
            self.stdout.write()
        self.stdout.write(counted(len(records), noun))

    def print_rows(self, rows: Sequence[dict[str, Any]]) -> None:
        """A table with a column for every key."""
        if header := list(dict.fromkeys(key for row in rows for key in row)):
            cells = ([row.get(key) for key in header] for row in rows)
            self.print_table(header, (["" if c is None else c for c in row] for row in cells))

    def print_table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        lines = [list(header), *([str(cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            self.stdout.write("  ".join(map(str.ljust, line, widths)).rstrip())

    @contextmanager
    def progress_bar(self, title: str) -> Iterator[Progress]:
        """Shown on a terminal, once the work has taken half a second."""
        from tqdm import tqdm

        shape = "{l_bar}{bar}| {remaining} left"
        with tqdm(desc=title, disable=None, delay=0.5, leave=False, bar_format=shape) as bar:

            def advance(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            yield advance

    def counting_rows(self, rows: Iterable[T]) -> Iterable[T]:
        """Progress for work whose end is not known."""
        from tqdm import tqdm

        return tqdm(rows, unit=" rows", disable=None, delay=0.5, leave=False)
