"""Files on disk that are whole or absent, even after a crash or a power cut."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage


class WholeFileStorage(FileSystemStorage):
    """Names here follow from content, so a second file of one name replaces the first."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: "File[Any]") -> str:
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


def local_path(name: str) -> Path:
    return Path(default_storage.path(name))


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


def delete_below(name: str) -> None:
    shutil.rmtree(default_storage.path(name), ignore_errors=True)
