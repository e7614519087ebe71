"""Every stored file that cannot be made again, and whether it is whole.

An app that stores such files has a module `stored_files`, with their `FOLDER` and a `listing`.
"""

import posixpath
from collections.abc import Iterable

from rex.parallel import in_parallel
from rex.site.data import storage
from rex.site.discovery import app_modules


def stored_files() -> dict[str, str]:
    """Each one's name in the storage, which ends in its SHA-256, and what it is of."""
    listings = (module.listing() for module in app_modules("stored_files"))
    return {name: title for listing in listings for name, title in listing.items()}


def strays() -> list[str]:
    """Stored originals and files of cases that no row refers to.

    A crash between storing a file and recording it leaves one. So does a lost database, which is
    why they are never deleted unasked.
    """
    stored = [
        name for module in app_modules("stored_files") for name in storage.walk(module.FOLDER)
    ]
    return sorted(set(stored) - stored_files().keys())


def damaged(names: Iterable[str]) -> dict[str, str]:
    def check(name: str) -> tuple[str, str]:
        digest = storage.stored_sha256(name)
        return name, "is missing" if not digest else "has changed" * (
            digest != posixpath.basename(name)
        )

    return {name: fault for name, fault in in_parallel(check, names) if fault}
