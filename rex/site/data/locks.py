"""Locks between processes, which the system frees when a process dies.

On SQLite they are files. On PostgreSQL they are advisory locks, so that machines share no disk.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from django.conf import settings
from django.db import connection, connections
from filelock import FileLock, Timeout

FOREVER = -1  # as a timeout
POLL_INTERVAL = 0.05  # seconds between two tries for an advisory lock
KEY_BYTES = 7  # An advisory lock's key is a signed 64-bit integer.


def holding(name: str, seconds: float = FOREVER) -> AbstractContextManager[bool]:
    """Hold a lock for a `with` block, whose value says whether it was acquired in that time."""
    if connection.vendor == "postgresql":
        return _advisory_lock(name, seconds)
    return _file_lock(name, seconds)


def for_transaction(name: str, shared: bool = False) -> None:
    """Take a lock until the transaction ends. SQLite needs none: it has one writer at a time."""
    if connection.vendor == "postgresql":
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        connection.cursor().execute(f"SELECT {function}(%s)", [_advisory_key(name)])


@contextmanager
def _advisory_lock(name: str, seconds: float) -> Iterator[bool]:
    """The lock has a connection to itself, and is released when that closes."""
    with closing(connections.create_connection("default")) as lock_connection:
        deadline = time.monotonic() + seconds
        cursor = lock_connection.cursor()
        while True:
            cursor.execute("SELECT pg_try_advisory_lock(%s)", [_advisory_key(name)])
            is_held = cursor.fetchone()[0]
            timed_out = seconds >= 0 and time.monotonic() >= deadline
            if is_held or timed_out:
                break
            time.sleep(POLL_INTERVAL)
        yield is_held


@contextmanager
def _file_lock(name: str, seconds: float) -> Iterator[bool]:
    folder = settings.DATA_DIR / "locks"
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / name)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def _advisory_key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:KEY_BYTES])
