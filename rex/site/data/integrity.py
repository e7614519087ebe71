"""Every stored file that cannot be made again, and whether it is whole.

An app that stores such files has a module `stored_files`, with their `FOLDER` and a `listing`.
"""

import posixpath
from collections.abc import Iterable

from rex.parallel import in_parallel
from rex.site.data import storage
from rex.site.discovery import app_modules


def stored_files() -> dict[str, str]:
    """Map each file's name in the storage, which ends in its SHA-256, to a title for the user."""
    titles: dict[str, str] = {}
    for module in app_modules("stored_files"):
        titles.update(module.listing())
    return titles


def strays() -> list[str]:
    """Return the names of the stored originals and files of cases that no row refers to.

    A crash between storing a file and recording it leaves one. So does a lost database, which is
    why they are never deleted unasked.
    """
    in_storage: set[str] = set()
    for module in app_modules("stored_files"):
        in_storage.update(storage.walk(module.FOLDER))
    return sorted(in_storage - stored_files().keys())


def damaged(names: Iterable[str]) -> dict[str, str]:
    """Hash these stored files, and map each damaged one to "is missing" or "has changed"."""
    return {name: fault for name, fault in in_parallel(_check, names) if fault}


def _check(name: str) -> tuple[str, str]:
    digest = storage.stored_sha256(name)
    if not digest:
        return name, "is missing"
    if digest != posixpath.basename(name):
        return name, "has changed"
    return name, ""
