"""The data folder and the database, which any verb that needs them creates and migrates."""

import sqlite3
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from rex.errors import InputError
from rex.site import locks

NEWER = "A newer Rex wrote this data. Upgrade this one; nothing has been changed."


def open_data_folder() -> None:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locks.holding("migration"):
            executor = MigrationExecutor(connection)
            applied = executor.loader.applied_migrations.keys()
            if applied - executor.loader.graph.nodes.keys():
                raise InputError(NEWER)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                if applied and connection.vendor == "sqlite":
                    copy = (
                        settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
                    )
                    with closing(sqlite3.connect(copy)) as target:
                        connection.connection.backup(target)
                call_command("migrate", verbosity=0, skip_checks=True)
    except (OSError, DatabaseError, sqlite3.Error) as error:
        raise InputError(
            f"Rex cannot keep its data in {settings.DATA_DIR} or its database ({error}). "
            "Check REX_DATA_DIR, and REX_DATABASE_URL if it is set."
        ) from error
