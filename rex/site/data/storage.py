"""Stored files, on disk or in S3. Each is whole or absent, even after a crash."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

# With S3, this machine keeps a cache of the files that it reads.
CACHED_FOLDERS = ("originals", "derived", "cases")
CACHE_LIFETIME = 3600  # seconds
SWEEPS_PER_LIFETIME = 4


class WholeFileStorage(FileSystemStorage):
    """Files on disk, written atomically. Names follow from content, so a file may be replaced."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def check(self) -> None:
        """Raise unless files can be stored."""
        if not os.access(self.location, os.W_OK):
            raise PermissionError(f"{self.location} is missing, or cannot be written")

    def _save(self, name: str, content: File[Any]) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(".partial", f"{target.name}.", target.parent)
        try:
            with open(descriptor, "wb") as file:
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(descriptor)
            os.replace(partial, target)
        finally:
            Path(partial).unlink(missing_ok=True)
        return name


def path_on_disk(name: str) -> Path:
    """Return where a stored file belongs on this machine, without fetching it."""
    return Path(settings.MEDIA_ROOT, name)


def local_path(name: str) -> Path:
    """Return a path from which to read a stored file, which with S3 is downloaded to the cache.

    If there is no such file, the path does not exist.
    """
    path = path_on_disk(name)
    if settings.BUCKET and not path.exists():
        sweep()
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            WholeFileStorage().save(name, file)
    return path


def push(name: str) -> None:
    """Store a file that was written directly to `path_on_disk(name)`.

    With S3 no local copy stays, since another machine may delete the stored one.
    """
    if settings.BUCKET:
        keep_file(name, path_on_disk(name))
        path_on_disk(name).unlink()


def sha256_of(path: Path) -> str:
    """Return the SHA-256 of a file on disk, in hexadecimal."""
    with path.open("rb") as file:
        return _sha256(file)


def stored_sha256(name: str) -> str:
    """Return the SHA-256 of the stored file, never of a cached copy, or "" if it is missing."""
    with suppress(FileNotFoundError), default_storage.open(name) as file:
        return _sha256(cast(BufferedReader, file.file))
    return ""


def _sha256(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def names_below(name: str) -> list[str]:
    """Return the full names of the files in a folder, without those in its subfolders."""
    with suppress(FileNotFoundError):
        _, file_names = default_storage.listdir(name)
        return [f"{name}/{file_name}" for file_name in file_names]
    return []


def folders_below(name: str) -> set[str]:
    """Return the names of a folder's subfolders, in the storage or in this machine's cache."""
    subfolders = {path.name for path in path_on_disk(name).glob("*")}
    with suppress(FileNotFoundError):
        stored_subfolders, _ = default_storage.listdir(name)
        subfolders.update(stored_subfolders)
    return subfolders


def sweep() -> None:
    """Delete old cached copies, so that what was deleted on another machine goes here too."""
    if settings.BUCKET:
        period = int(time.time() * SWEEPS_PER_LIFETIME / CACHE_LIFETIME)
        _sweep_once_in(period)


@lru_cache(1)
def _sweep_once_in(period: int) -> None:
    """`lru_cache` skips every call after the first with the same period."""
    for folder in CACHED_FOLDERS:
        for path in path_on_disk(folder).rglob("*"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - CACHE_LIFETIME:
                    path.unlink()


def keep_file(name: str, path: Path) -> None:
    """Store a copy of a file, unless the storage has that name already."""
    if not default_storage.exists(name):
        with path.open("rb") as file:
            default_storage.save(name, File(file))


def read_or_create(name: str, make: Callable[[], bytes]) -> bytes:
    """Return a stored file's content. On first use it is made by `make`, and stored."""
    if default_storage.exists(name):
        return local_path(name).read_bytes()
    data = make()
    default_storage.save(name, ContentFile(data))
    return data


def delete(name: str) -> None:
    """Delete a stored file, and its cached copy."""
    default_storage.delete(name)
    path_on_disk(name).unlink(missing_ok=True)


def delete_below(name: str) -> None:
    """Delete a folder with all that is in it, and raise if any file stays."""
    if settings.BUCKET:
        cast(Any, default_storage).delete_below(name)
    with suppress(FileNotFoundError):
        shutil.rmtree(path_on_disk(name))


def walk(name: str) -> list[str]:
    """Return the names of all files below a folder, at any depth."""
    if settings.BUCKET:
        return cast(Any, default_storage).walk(name)
    files = (path for path in path_on_disk(name).rglob("*") if path.is_file())
    return [path.relative_to(settings.MEDIA_ROOT).as_posix() for path in files]
