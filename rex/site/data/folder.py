"""The data folder and the database, which any verb that needs them creates and migrates."""

import sqlite3
from contextlib import closing, suppress

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from rex.errors import InputError
from rex.site.cli import make_data_folder
from rex.site.data import locks, traces

NEWER_DATA_MESSAGE = "A newer Rex wrote this data. Upgrade this one; nothing has been changed."


def open_data_folder() -> None:
    """Create the data folder and bring the database up to date, or raise `InputError`."""
    try:
        make_data_folder()
        with locks.holding("migration"):
            _migrate()
        traces.remove_old_upgrade_copies()
    except (OSError, DatabaseError, sqlite3.Error) as error:
        raise InputError(
            f"Rex cannot keep its data in {settings.DATA_DIR} or its database ({error}). "
            "Check REX_DATA_DIR, and REX_DATABASE_URL if it is set."
        ) from error


def _migrate() -> None:
    """Apply new migrations, after copying an SQLite database. Refuse data from a newer Rex."""
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations.keys()
    if applied - executor.loader.graph.nodes.keys():
        raise InputError(NEWER_DATA_MESSAGE)
    if connection.vendor == "sqlite":
        _make_database_private()
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    earlier_copies = traces.upgrade_copies()
    if applied and connection.vendor == "sqlite":
        _copy_database()
    call_command("migrate", verbosity=0, skip_checks=True)
    for copy in earlier_copies:  # They hold what has been deleted since they were made.
        copy.unlink()


def _make_database_private() -> None:
    """Hide it from other users, as stored files are: a folder that the user made may be open."""
    for path in settings.DATA_DIR.glob(f"{traces.DATABASE_NAME}*"):
        with suppress(FileNotFoundError, PermissionError):
            path.chmod(0o600)


def _copy_database() -> None:
    name = f"{traces.UPGRADE_COPY_PREFIX}{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    path = settings.DATA_DIR / name
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
