"""Find the ALTO or PAGE file that belongs to each scan."""

import posixpath
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from corpus.importing.sources import Source
from rex.layouts import is_layout

# Exports part scans from layouts by folders of these names, and add these to a layout's stem.
EXPORT_FOLDERS = {"alto", "page", "pagexml", "xml", "ocr", "images", "img", "jpg"}
LAYOUT_ENDINGS = (".alto", ".page", "_alto", "_page", ".jpg", ".jpeg", ".png", ".tif", ".tiff")


def find_layouts(scans: list[Source], sources: list[Source]) -> dict[str, Path]:
    """Map the name of each scan that has a layout file to that file.

    A layout has the stem of its scan, and lies beside it or in a folder such as `page`.
    """
    xml_files = defaultdict(list)
    for source in sources:
        if source.suffix == ".xml" and not source.fault:
            xml_files[_pairing_key(source)].append(source)
    if not xml_files:
        return {}
    layouts = {}
    for scan in scans:
        with suppress(OSError):
            for candidate in xml_files[_pairing_key(scan)]:
                if is_layout(candidate.path):
                    layouts[scan.name] = candidate.path
                    break
    return layouts


def _pairing_key(source: Source) -> tuple[str, ...]:
    """Reduce a file's name to the folders and the stem that a scan shares with its layout."""
    *folders, name = source.name.casefold().split("/")
    stem = posixpath.splitext(name)[0]
    if source.suffix == ".xml":
        for ending in LAYOUT_ENDINGS:
            stem = stem.removesuffix(ending)
    shared_folders = [folder for folder in folders if folder not in EXPORT_FOLDERS]
    return *shared_folders, stem
