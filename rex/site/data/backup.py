"""Everything as one ZIP, which restores into any database and storage, and any later Rex.

It holds `backup.json`, a file of JSON lines to each table under `rows/`, and `files/`.
"""

import base64
import json
import zipfile
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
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

from rex.errors import DAMAGE, InputError
from rex.site.data import locks, storage
from rex.site.data.folder import NEWER

FORMAT = 1
APPS = ("site", "corpus", "verification")
TRANSIENT = ("site.Receipt", "site.Heartbeat", "site.PendingDeletion")  # of this installation only
BATCH = 500  # rows


def write(path: Path, files: Callable[[], Iterable[str]]) -> list[str]:
    """From one moment of the database, while others go on. Gives the files that are gone."""
    executor, missing = MigrationExecutor(connection), []
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.touch(mode=0o600)
        with (
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            _snapshot(),
        ):
            archive.writestr(
                "backup.json",
                json.dumps({"format": FORMAT, "migrations": executor.loader.graph.leaf_nodes()}),
            )
            for model in _models(executor, None):
                with archive.open(f"rows/{model._meta.db_table}", "w", force_zip64=True) as rows:
                    for row in model._base_manager.order_by("pk").values().iterator(BATCH):
                        rows.write(json.dumps(row, default=_spelt).encode() + b"\n")
            for name in sorted(set(files())):
                try:
                    archive.write(storage.local_path(name), f"files/{name}", zipfile.ZIP_STORED)
                except FileNotFoundError:
                    missing.append(name)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror})") from error
    finally:
        partial.unlink(missing_ok=True)
    return missing


def restore(path: Path) -> None:
    """Into an empty installation, at the backup's own schema, which is then migrated."""
    try:
        with locks.holding("migration"), zipfile.ZipFile(path) as archive:
            about, executor = json.loads(archive.read("backup.json")), MigrationExecutor(connection)
            schema = [tuple(own) for own in about["migrations"]]
            if about["format"] > FORMAT or not set(schema) <= executor.loader.graph.nodes.keys():
                raise InputError(f"{path}: {NEWER}")
            if any(own._base_manager.exists() for own in _models(executor, None)):
                raise InputError("This installation holds data already. Restore into an empty one.")
            _unpack(archive, lambda name: True)
            try:
                executor.migrate(schema)
                _load(archive, _models(executor, schema))
            finally:
                call_command("migrate", verbosity=0, skip_checks=True)
    except InputError:
        raise
    except (*DAMAGE, OSError, SuspiciousFileOperation, ValidationError, DatabaseError) as error:
        raise InputError(
            f"{path}: it cannot be restored; is it a whole backup of Rex? ({error})"
        ) from error


def put_back(path: Path, names: Container[str]) -> None:
    """Those of these stored files that the backup has."""
    try:
        with zipfile.ZipFile(path) as archive:
            _unpack(archive, lambda name: name in names)
    except (*DAMAGE, OSError) as error:
        raise InputError(f"{path}: it cannot be read as a backup ({error})") from error


def _unpack(archive: zipfile.ZipFile, wanted: Callable[[str], bool]) -> None:
    for member in archive.namelist():
        if member.startswith("files/") and wanted(name := member.removeprefix("files/")):
            with archive.open(member) as file:
                default_storage.save(name, File(file))
            if settings.BUCKET:
                storage.place_of(name).unlink(missing_ok=True)  # a cached copy of the damage


@transaction.atomic
def _load(archive: zipfile.ZipFile, models: list[Any]) -> None:
    for model in models:
        fields = {own.attname: own for own in model._meta.concrete_fields}
        for field in fields.values():
            field.auto_now_add = False
        with archive.open(f"rows/{model._meta.db_table}") as lines:
            while rows := [*map(json.loads, islice(lines, BATCH))]:
                model._base_manager.bulk_create(
                    model(**{key: fields[key].to_python(value) for key, value in row.items()})
                    for row in rows
                )
    for statement in connection.ops.sequence_reset_sql(no_style(), models):
        connection.cursor().execute(statement)


def _models(executor: MigrationExecutor, schema: Any) -> list[Any]:
    every = executor.loader.project_state(schema).apps.get_models(include_auto_created=True)
    lasting = [model for model in every if model._meta.label not in TRANSIENT]
    return [
        model
        for model in lasting
        if model._meta.app_label in APPS or model._meta.label == "auth.User"
    ]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which on SQLite would keep every writer waiting."""
    cursor = connection.cursor()
    cursor.execute(
        "BEGIN" + " ISOLATION LEVEL REPEATABLE READ" * (connection.vendor == "postgresql")
    )
    try:
        yield
    finally:
        cursor.execute("ROLLBACK")


def _spelt(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
