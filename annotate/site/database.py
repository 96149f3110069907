"""Creates and upgrades the database."""

from collections.abc import Collection
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from annotate.base.errors import Refusal
from annotate.base.staging import named_lock


def database_path() -> Path:
    return Path(str(settings.DATABASES["default"]["NAME"]))


def migrate() -> None:
    with named_lock("migrate"):
        database_path().touch(mode=0o600)
        executor = MigrationExecutor(connection)
        require_known(executor.loader.applied_migrations, f"The database in {settings.HOME}")
        targets = executor.loader.graph.leaf_nodes()
        if executor.migration_plan(targets):
            executor.migrate(targets)


def require_known(applied: Collection[tuple[str, str]], what: str) -> None:
    if set(applied) - set(MigrationLoader(None).graph.nodes):
        raise Refusal(f"{what} comes from a newer version of Intercoder. Upgrade to open it.")
