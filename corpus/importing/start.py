"""Check what was asked for, and record it as a job. Nothing is stored if it cannot work."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db import transaction

from corpus.collections import clean_name, to_import_into
from corpus.iiif.library import Library, is_address
from corpus.importing import demo
from corpus.importing.staging import Staging
from corpus.labels.table import read_labels
from corpus.models import Collection, Import
from rex.errors import InputError
from rex.limits import LONGEST_NAME, MOST_TABLE_BYTES, check_dpi
from rex.site.models import Job
from rex.texts import storable

Table = tuple[str, bytes]  # of labels: its name and content


def import_path(
    path: Path,
    name: str | None = None,
    labels: Path | None = None,
    dpi: float | None = None,
    zones: Sequence[str] = (),
) -> Import:
    """Without a `name`, the collection is called after the folder."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    path = Path(os.path.abspath(path))
    folder = storable(path.name) if path.is_dir() else ""
    name = (folder or path.stem) if name is None else name
    table = labels and read_table(labels)
    return _start(
        name, Staging(), table or None, dpi, source=os.fsencode(path), folder=folder, zones=[*zones]
    )


def import_source(source: str, leaves: str = "", **options: Any) -> Import:
    """A path, or the address of a IIIF manifest."""
    if not is_address(source):
        if leaves:
            raise InputError("Leaves are chosen from a IIIF manifest. Give its address.")
        return import_path(Path(source), **options)
    if options["zones"]:
        raise InputError("Zones are those of ALTO or PAGE files, which a manifest does not bring.")
    if options["labels"]:
        raise InputError("Import the manifest first, and then its table of labels by itself.")
    return import_address(source, options["name"], leaves, options["dpi"])


def import_address(
    address: str, name: Collection | str | None, leaves: str = "", dpi: float | None = None
) -> Import:
    """Without a `name`, the collection is called as the manifest is."""
    from corpus.iiif.listing import chosen_leaves

    first = Library().read(address := address.strip())
    if first.leaves:
        chosen_leaves(first.leaves, leaves)
    name = name or first.label[:LONGEST_NAME] or "IIIF"
    return _start(name, Staging(), None, dpi, address=address, leaves=leaves)


def import_upload(
    staging: Staging, name: Collection | str, labels: Table | None, dpi: float | None, folder: str
) -> Import:
    if not staging.uploads() or Import.objects.filter(staging=staging.key).exists():
        raise InputError("There are no files to import. Choose some, and upload them.")
    return _start(name, staging, labels, dpi, folder=storable(folder))


def import_demo() -> Import:
    return _start(demo.NAME, Staging(), None, None, demo=True)


def read_table(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            return path.name, file.read(MOST_TABLE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: it cannot be opened ({error.strerror})") from error


def _start(
    into: Collection | str,
    staging: Staging,
    labels: Table | None,
    dpi: float | None,
    **origin: object,
) -> Import:
    labels_name = storable(labels[0]) if labels else ""
    name = clean_name(into) if isinstance(into, str) else into.name
    check_dpi(dpi)
    if labels:
        read_labels(labels[1], labels_name)
        staging.keep_labels(labels[1])
    with transaction.atomic():
        collection = to_import_into(name) if isinstance(into, str) else into
        return Import.objects.create(
            collection=collection,
            job=Job.objects.create(
                kind="import", title=f"Import into {name}", subject=collection.pk
            ),
            staging=staging.key,
            labels_name=labels_name,
            dpi=dpi,
            **origin,
        )
