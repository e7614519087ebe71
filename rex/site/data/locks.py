"""Locks between processes, which the system frees when a process dies.

On SQLite they are files. On PostgreSQL they are advisory locks, so that machines share no disk.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection, connections
from filelock import FileLock, Timeout

PAUSE = 0.05  # seconds between two tries


@contextmanager
def holding(name: str, seconds: float = -1) -> Iterator[bool]:
    """Whether it was got within that time, or with -1 at last."""
    if connection.vendor == "postgresql":
        with closing(connections.create_connection("default")) as own:
            deadline, cursor = time.monotonic() + seconds, own.cursor()
            while True:
                cursor.execute("SELECT pg_try_advisory_lock(%s)", [_key(name)])
                if (held := cursor.fetchone()[0]) or (
                    seconds >= 0 and time.monotonic() >= deadline
                ):
                    break
                time.sleep(PAUSE)
            yield held
        return
    (folder := settings.DATA_DIR / "locks").mkdir(exist_ok=True)
    try:
        (lock := FileLock(folder / name)).acquire(timeout=seconds)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def for_transaction(name: str, shared: bool = False) -> None:
    """SQLite lets only one transaction write at a time anyway."""
    if connection.vendor == "postgresql":
        connection.cursor().execute(
            f"SELECT pg_advisory_xact_lock{'_shared' * shared}(%s)", [_key(name)]
        )


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])
