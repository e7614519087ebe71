"""The files below a folder, under the names that people will know them by."""

import os
import posixpath
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from rex.texts import storable

LITTER = {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "@eadir", "icon\r"}


@dataclass
class Source:
    name: str  # relative to what was imported, with forward slashes
    path: Path
    fault: str = ""  # why it cannot be read, if that is known already

    def __post_init__(self) -> None:
        name = storable(self.name).replace("\\", "/")
        self.name = unicodedata.normalize("NFC", posixpath.normpath(f"/{name}").lstrip("/"))

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @property
    def is_litter(self) -> bool:
        """What systems and office programs leave in folders."""
        return _is_litter(self.name)


def walk(root: Path) -> Iterator[Source]:
    """Links are followed, but no folder is entered twice, and never Rex's own."""
    if not root.is_dir():
        yield Source(root.name, root)
        return
    seen, unopened = {settings.DATA_DIR}, list[OSError]()
    for folder, folders, files in os.walk(root, onerror=unopened.append, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        for name in sorted(files):
            path = Path(folder, name)
            yield Source(path.relative_to(root).as_posix(), path)
    for error in unopened:
        path = Path(error.filename)
        cause = f"the folder cannot be opened ({error.strerror})"
        yield Source(path.relative_to(root.parent).as_posix(), path, cause)


def _is_litter(name: str) -> bool:
    return any(part.startswith((".", "~$")) or part.lower() in LITTER for part in name.split("/"))
