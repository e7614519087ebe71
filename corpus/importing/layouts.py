"""Which ALTO or PAGE file belongs to which scan."""

import posixpath
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from corpus.importing.sources import Source
from rex.layouts import is_layout

FOLDERS = {"alto", "page", "pagexml", "xml", "ocr", "images", "img", "jpg"}  # that exports use


def layouts_of(scans: list[Source], sources: list[Source]) -> dict[str, Path]:
    """By the scan's name. It has the same stem, beside it or in a folder such as `page`."""
    by_place = defaultdict(list)
    for source in sources:
        if source.suffix == ".xml" and not source.fault:
            by_place[_place(source)].append(source)
    found = {}
    for scan in scans if by_place else []:
        with suppress(OSError, StopIteration):
            found[scan.name] = next(
                own.path for own in by_place[_place(scan)] if is_layout(own.path)
            )
    return found


def _place(source: Source) -> tuple[str, ...]:
    *folders, name = source.name.casefold().split("/")
    stem = posixpath.splitext(name)[0]
    for ending in (".alto", ".page", "_alto", "_page", ".jpg", ".jpeg", ".png", ".tif", ".tiff"):
        stem = stem.removesuffix(ending) if source.suffix == ".xml" else stem
    return *(own for own in folders if own not in FOLDERS), stem
