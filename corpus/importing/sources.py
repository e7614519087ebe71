"""Find the files below a folder, under the names that people will know them by."""

import os
import posixpath
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from rex.texts import storable

# Litter is what operating systems and office programs leave in folders.
LITTER_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "@eadir", "icon\r"}
LITTER_PREFIXES = (".", "~$")


@dataclass
class Source:
    """A file that an import has found, unpacked or received."""

    name: str  # relative to what was imported, with forward slashes
    path: Path  # where its content is
    fault: str = ""  # why it cannot be read, if that is known already

    def __post_init__(self) -> None:
        """Spell the name in one way, whichever system it came from, and without `..`."""
        name = storable(self.name).replace("\\", "/")
        name = posixpath.normpath(f"/{name}").lstrip("/")
        self.name = unicodedata.normalize("NFC", name)

    @property
    def suffix(self) -> str:
        """The suffix of the name, in lower case and with its dot."""
        return posixpath.splitext(self.name)[1].lower()

    @property
    def is_litter(self) -> bool:
        """Whether a system or an office program left this file, or a folder that it lies in."""
        return _is_litter(self.name)


def walk(root: Path) -> Iterator[Source]:
    """Yield each file below `root` in order, or `root` itself if it is a file.

    Links are followed, but no folder is entered twice, and Rex's data folder never. Folders that
    cannot be opened come last, each with its fault.
    """
    if not root.is_dir():
        yield Source(root.name, root)
        return
    visited = {settings.DATA_DIR}
    errors: list[OSError] = []
    for folder, subfolders, files in os.walk(root, onerror=errors.append, followlinks=True):
        real_folder = Path(folder).resolve()
        if real_folder in visited:
            subfolders.clear()
            continue
        visited.add(real_folder)
        subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
        for name in sorted(files):
            path = Path(folder, name)
            yield Source(path.relative_to(root).as_posix(), path)
    for error in errors:
        path = Path(error.filename)
        fault = f"the folder cannot be opened ({error.strerror})"
        yield Source(path.relative_to(root.parent).as_posix(), path, fault)


def _is_litter(name: str) -> bool:
    return any(
        part.startswith(LITTER_PREFIXES) or part.lower() in LITTER_NAMES for part in name.split("/")
    )
