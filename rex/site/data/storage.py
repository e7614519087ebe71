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

CACHED_FOR = 3600  # seconds


class WholeFileStorage(FileSystemStorage):
    """Names here follow from content, so a second file of one name replaces the first."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def check(self) -> None:
        """Raises unless files can be stored."""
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


def place_of(name: str) -> Path:
    return Path(settings.MEDIA_ROOT, name)


def local_path(name: str) -> Path:
    """Where it is on this machine, which with S3 has only a cache. It may not exist."""
    path = place_of(name)
    if settings.BUCKET and not path.exists():
        sweep()
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            WholeFileStorage().save(name, file)
    return path


def push(name: str) -> None:
    """A file that was written at its place. With S3 no copy stays, since another may delete it."""
    if settings.BUCKET:
        keep_file(name, place_of(name))
        place_of(name).unlink()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return _sha256(file)


def stored_sha256(name: str) -> str:
    """Of the stored file itself, and never of a cached copy. Empty if it is missing."""
    with suppress(FileNotFoundError), default_storage.open(name) as file:
        return _sha256(cast(BufferedReader, file.file))
    return ""


def _sha256(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def names_below(name: str) -> list[str]:
    """Without those in its folders."""
    with suppress(FileNotFoundError):
        return [f"{name}/{own}" for own in default_storage.listdir(name)[1]]
    return []


def folders_below(name: str) -> set[str]:
    """In the storage or on this machine."""
    found = {own.name for own in place_of(name).glob("*")}
    with suppress(FileNotFoundError):
        found |= set(default_storage.listdir(name)[0])
    return found


def sweep() -> None:
    """Cached copies go after a while, so that what was deleted elsewhere goes here too."""
    if settings.BUCKET:
        _sweep(int(time.time() * 4 / CACHED_FOR))


@lru_cache(1)
def _sweep(turn: int) -> None:
    for path in (
        own for kind in ("originals", "derived", "cases") for own in place_of(kind).rglob("*")
    ):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - CACHED_FOR:
                path.unlink()


def keep_file(name: str, path: Path) -> None:
    if not default_storage.exists(name):
        with path.open("rb") as file:
            default_storage.save(name, File(file))


def kept_bytes(name: str, make: Callable[[], bytes]) -> bytes:
    """Made on first use."""
    if default_storage.exists(name):
        return local_path(name).read_bytes()
    default_storage.save(name, ContentFile(data := make()))
    return data


def delete(name: str) -> None:
    default_storage.delete(name)
    place_of(name).unlink(missing_ok=True)


def delete_below(name: str) -> None:
    """Raises if any file stays."""
    if settings.BUCKET:
        cast(Any, default_storage).delete_below(name)
    with suppress(FileNotFoundError):
        shutil.rmtree(place_of(name))


def walk(name: str) -> list[str]:
    """The names of all files below a folder, at any depth."""
    if settings.BUCKET:
        return cast(Any, default_storage).walk(name)
    files = (path for path in place_of(name).rglob("*") if path.is_file())
    return [path.relative_to(settings.MEDIA_ROOT).as_posix() for path in files]
