"""Backups of the whole server. A backup is a SQLite file, consistent even while people code."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotate.base.errors import Refusal
from annotate.site import database
from annotate.site.server_lock import no_server_running

DAILY_BACKUPS_KEPT = 7


def folder() -> Path:
    path = Path(settings.HOME, "backups")
    path.mkdir(exist_ok=True)
    return path


def write_backup(path: Path) -> None:
    """The file appears whole or not at all."""
    if path.resolve() == database.database_path().resolve():
        raise Refusal("That is the live database. Choose another file for the backup.")
    if not path.parent.is_dir() or path.is_dir():
        raise Refusal(f"{path} cannot be written: give a file name in a folder that exists.")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch, "backup")
        partial.touch(mode=0o600)
        with closing(_open(database.database_path())) as live, closing(_open(partial)) as copy:
            live.backup(copy)
            # A session's key would let whoever holds the backup sign in.
            copy.executescript(
                "PRAGMA journal_mode=DELETE; PRAGMA secure_delete=ON; DELETE FROM django_session"
            )
        partial.replace(path)


def temporary_backup() -> IO[bytes]:
    """A backup that is deleted when it is closed."""
    file = tempfile.TemporaryFile(dir=folder())  # noqa: SIM115
    with tempfile.TemporaryDirectory(dir=folder()) as scratch:
        write_backup(Path(scratch, "backup"))
        with Path(scratch, "backup").open("rb") as backup:
            shutil.copyfileobj(backup, file)
    file.seek(0)
    return file


def daily_backups() -> list[Path]:
    return sorted(folder().glob("daily-*.sqlite3"), reverse=True)


def keep_daily_backup() -> None:
    today = folder() / f"daily-{timezone.now():%Y-%m-%d}.sqlite3"
    if not today.exists():
        write_backup(today)
    for old in daily_backups()[DAILY_BACKUPS_KEPT:]:
        old.unlink()


def restore(path: Path) -> Path:
    """Replace everything with the backup. Returns a copy of what was replaced."""
    path.stat()  # SQLite would create a file that is missing
    with no_server_running("Stop the server before you restore."), closing(_open(path)) as backup:
        _check(backup, path.name)
        connection.close()
        live = database.database_path()
        replaced = folder() / f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"
        incoming = live.with_suffix(".incoming")
        incoming.unlink(missing_ok=True)
        incoming.touch(mode=0o600)
        with closing(_open(incoming)) as copy:
            backup.backup(copy)
        # The live database is moved, not read: its being damaged may be why it is replaced.
        live.touch()
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{live}{suffix}")).exists():
                part.replace(f"{replaced}{suffix}")
        incoming.replace(live)
        database.migrate()
    return replaced


def _check(backup: sqlite3.Connection, name: str) -> None:
    try:
        intact = backup.execute("PRAGMA quick_check").fetchall() == [("ok",)]
        backup.execute("SELECT 1 FROM coding_submission LIMIT 1")
        applied = backup.execute("SELECT app, name FROM django_migrations").fetchall()
    except sqlite3.DatabaseError:
        intact, applied = False, []
    if not intact:
        raise Refusal(f"{name} is damaged, or is not an Intercoder backup. Nothing was changed.")
    database.require_known(applied, name)


def _open(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30)
