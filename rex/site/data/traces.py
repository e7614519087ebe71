"""Erase the copies that SQLite and an upgrade keep of what has been deleted.

`secure_delete` overwrites a deleted row in the database itself. Its earlier pages stay readable in
the write-ahead log, though, and in the copy of the database that an upgrade makes first.
"""

import datetime
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction

DATABASE_NAME = "rex.sqlite3"
UPGRADE_COPY_PREFIX = "before-upgrade-"
MAX_UPGRADE_COPY_AGE = datetime.timedelta(days=7)  # unless something is deleted sooner
READER_TIMEOUT = 2  # seconds that a deletion waits for readers of the log


def erase_after_commit() -> None:
    """Erase the copies once the current transaction commits.

    Call it in each transaction that deletes or overwrites something that a person wrote.
    """
    transaction.on_commit(_erase)


def empty_log(timeout: float = 0) -> None:
    """Empty the write-ahead log, waiting up to `timeout` seconds for its readers.

    A long reader, such as a backup, prevents this. So a running Rex keeps trying.
    """
    log = settings.DATA_DIR / f"{DATABASE_NAME}-wal"
    with suppress(FileNotFoundError, sqlite3.OperationalError):
        if log.stat().st_size:
            path = settings.DATA_DIR / DATABASE_NAME
            with closing(sqlite3.connect(path, timeout=timeout)) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def upgrade_copies() -> list[Path]:
    """Return the copies of the database that upgrades have made, oldest first."""
    return sorted(settings.DATA_DIR.glob(f"{UPGRADE_COPY_PREFIX}*.sqlite3*"))


def remove_old_upgrade_copies() -> None:
    for copy in upgrade_copies():
        with suppress(FileNotFoundError):
            if time.time() - copy.stat().st_mtime > MAX_UPGRADE_COPY_AGE.total_seconds():
                copy.unlink()


def _erase() -> None:
    for copy in upgrade_copies():
        copy.unlink(missing_ok=True)
    empty_log(READER_TIMEOUT)
