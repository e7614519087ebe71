"""Everything as one ZIP, which restores into any database and storage, and any later Rex.

It holds `backup.json`, a file of JSON lines to each table under `rows/`, and `files/`.
"""

import base64
import json
import zipfile
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from rex.errors import DAMAGED_ARCHIVE_ERRORS, InputError
from rex.site.data import locks, storage
from rex.site.data.folder import NEWER_DATA_MESSAGE

FORMAT_VERSION = 1
BACKED_UP_APPS = ("site", "corpus", "verification")
# These rows mean something only in the installation that wrote them.
TRANSIENT_MODELS = ("site.Receipt", "site.Heartbeat", "site.PendingDeletion")
BATCH_SIZE = 500  # rows


def write(path: Path, list_files: Callable[[], Iterable[str]]) -> list[str]:
    """Write a backup, and return the names of the stored files that were missing.

    It shows one moment of the database, while other processes go on working. `list_files` is
    called within that moment, and gives the names of the stored files to include.
    """
    executor = MigrationExecutor(connection)
    manifest = {"format": FORMAT_VERSION, "migrations": executor.loader.graph.leaf_nodes()}
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.touch(mode=0o600)
        with (
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            _snapshot(),
        ):
            archive.writestr("backup.json", json.dumps(manifest))
            _write_rows(archive, _backed_up_models(executor))
            missing = _write_files(archive, list_files())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror})") from error
    finally:
        partial.unlink(missing_ok=True)
    return missing


def restore(path: Path) -> None:
    """Fill an empty installation. Rows are loaded at the backup's schema, and then migrated."""
    try:
        with locks.holding("migration"), zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("backup.json"))
            executor = MigrationExecutor(connection)
            migrations = [tuple(migration) for migration in manifest["migrations"]]
            known_migrations = executor.loader.graph.nodes.keys()
            if manifest["format"] > FORMAT_VERSION or not set(migrations) <= known_migrations:
                raise InputError(f"{path}: {NEWER_DATA_MESSAGE}")
            if any(model._base_manager.exists() for model in _backed_up_models(executor)):
                raise InputError("This installation holds data already. Restore into an empty one.")
            _restore_files(archive)
            try:
                executor.migrate(migrations)
                _restore_rows(archive, _backed_up_models(executor, migrations))
            finally:
                call_command("migrate", verbosity=0, skip_checks=True)
    except InputError:
        raise
    except (
        *DAMAGED_ARCHIVE_ERRORS,
        OSError,
        SuspiciousFileOperation,
        ValidationError,
        DatabaseError,
    ) as error:
        raise InputError(
            f"{path}: it cannot be restored; is it a whole backup of Rex? ({error})"
        ) from error


def put_back(path: Path, names: Container[str]) -> None:
    """Restore the stored files of these names, as far as the backup has them."""
    try:
        with zipfile.ZipFile(path) as archive:
            _restore_files(archive, only=names)
    except (*DAMAGED_ARCHIVE_ERRORS, OSError) as error:
        raise InputError(f"{path}: it cannot be read as a backup ({error})") from error


def _write_rows(archive: zipfile.ZipFile, models: list[Any]) -> None:
    for model in models:
        with archive.open(f"rows/{model._meta.db_table}", "w", force_zip64=True) as table:
            for row in model._base_manager.order_by("pk").values().iterator(BATCH_SIZE):
                table.write(json.dumps(row, default=_as_text).encode() + b"\n")


def _write_files(archive: zipfile.ZipFile, names: Iterable[str]) -> list[str]:
    """Add stored files to the archive, and return the names of those that are missing."""
    missing = []
    for name in sorted(set(names)):
        try:
            archive.write(storage.local_path(name), f"files/{name}", zipfile.ZIP_STORED)
        except FileNotFoundError:
            missing.append(name)
    return missing


def _restore_files(archive: zipfile.ZipFile, only: Container[str] | None = None) -> None:
    for member in archive.namelist():
        if not member.startswith("files/"):
            continue
        name = member.removeprefix("files/")
        if only is not None and name not in only:
            continue
        with archive.open(member) as file:
            default_storage.save(name, File(file))
        if settings.BUCKET:
            storage.path_on_disk(name).unlink(missing_ok=True)  # The cache may hold a damaged copy.


@transaction.atomic
def _restore_rows(archive: zipfile.ZipFile, models: list[Any]) -> None:
    for model in models:
        fields = {field.attname: field for field in model._meta.concrete_fields}
        for field in fields.values():
            field.auto_now_add = False  # Rows keep their dates. These models are throwaway copies.
        with archive.open(f"rows/{model._meta.db_table}") as table:
            for rows in batched(map(json.loads, table), BATCH_SIZE, strict=False):
                model._base_manager.bulk_create(_instance(model, fields, row) for row in rows)
    for statement in connection.ops.sequence_reset_sql(no_style(), models):
        connection.cursor().execute(statement)


def _instance(model: Any, fields: dict[str, Any], row: dict[str, Any]) -> Any:
    values = {column: fields[column].to_python(value) for column, value in row.items()}
    return model(**values)


def _backed_up_models(executor: MigrationExecutor, migrations: Any = None) -> list[Any]:
    """Return the models as they are after those migrations, by default after the latest."""
    registry = executor.loader.project_state(migrations).apps
    return [
        model for model in registry.get_models(include_auto_created=True) if _is_backed_up(model)
    ]


def _is_backed_up(model: Any) -> bool:
    if model._meta.label in TRANSIENT_MODELS:
        return False
    return model._meta.app_label in BACKED_UP_APPS or model._meta.label == "auth.User"


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read from one moment of the database. On SQLite, `atomic` would keep every writer waiting."""
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    else:
        cursor.execute("BEGIN")
    try:
        yield
    finally:
        cursor.execute("ROLLBACK")


def _as_text(value: object) -> str:
    """Spell a value that JSON has no type for, as its field's `to_python` reads it."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value)
