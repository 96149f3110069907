from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.site.backups import restore


class Command(PlainCommand):
    help = "Replace every project and account with a backup's. Stop the server first."
    example = "intercoder restore backup.sqlite3"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        replaced = restore(options["file"])
        self.stdout.write(f"Restored {options['file']}. What it replaced is kept in {replaced}.")
