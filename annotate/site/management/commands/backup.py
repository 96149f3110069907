from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.commands import PlainCommand
from annotate.site.backups import write_backup


class Command(PlainCommand):
    help = "Write a backup of every project and account. The server may be running."
    example = "intercoder backup backup.sqlite3"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        write_backup(options["file"])
        self.stdout.write(f"Wrote {options['file']}.")
