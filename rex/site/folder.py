"""The data folder, which any verb that needs it creates and migrates."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from rex.errors import InputError


def subfolder(name: str) -> Path:
    path: Path = settings.DATA_DIR / name
    path.mkdir(exist_ok=True)
    return path


def open_data_folder() -> None:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(subfolder("locks") / "migration"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except (OSError, DatabaseError) as error:
        raise InputError(
            f"Rex cannot keep its data in {settings.DATA_DIR} ({error}). "
            "Set REX_DATA_DIR to another folder."
        ) from error
