"""Check what was asked for, and record it as a job. Nothing is stored if it cannot work."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from django.db import transaction

from corpus.collections import clean_name, to_import_into, unused_name
from corpus.iiif.library import Library, is_address
from corpus.importing import demo
from corpus.importing.staging import Staging
from corpus.labels.table import read_labels
from corpus.models import Collection, Import
from rex.errors import InputError
from rex.limits import MAX_TABLE_BYTES, check_dpi
from rex.site.accounts.access import default_owner_id
from rex.site.data import locks
from rex.site.models import Job
from rex.texts import storable

Table = tuple[str, bytes]  # of labels: its name and content

UNNAMED = "My scans"
NAMING_LOCK = "naming collections"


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
    """Without a `name`, it joins what this address brought before, or is a new collection."""
    from corpus.iiif.listing import chosen_leaves

    first = Library().read(address := address.strip())
    if first.leaves:
        chosen_leaves(first.leaves, leaves)
    with transaction.atomic():
        locks.for_transaction(NAMING_LOCK)
        into = name or _private_collection_of(address) or unused_name(first.label or "IIIF")
        if under_way := _under_way(into, address=address, leaves=leaves, dpi=dpi):
            return under_way
        return _start(into, Staging(), None, dpi, address=address, leaves=leaves)


def import_upload(
    staging: Staging, name: Collection | str, labels: Table | None, dpi: float | None, folder: str
) -> Import:
    """Without a `name`, it is a new collection, called after its folder or its one file."""
    uploads = staging.uploads()
    if not uploads or Import.objects.filter(staging=staging.key).exists():
        raise InputError("There are no files to import. Choose some, and upload them.")
    only_file = PurePosixPath(uploads[0].name).stem if len(uploads) == 1 else ""
    wanted = folder.strip() or only_file.strip() or UNNAMED
    return _start(name, staging, labels, dpi, wanted, folder=storable(folder))


@transaction.atomic
def import_demo() -> Import:
    locks.for_transaction(NAMING_LOCK)
    return _under_way(demo.NAME, demo=True) or _start(demo.NAME, Staging(), None, None, demo=True)


def read_table(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            return path.name, file.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: it cannot be opened ({error.strerror})") from error


def _private_collection_of(address: str) -> Collection | None:
    """The user's own that this address was imported into, unless others can see it."""
    candidates = Collection.objects.filter(owner_id=default_owner_id(), imports__address=address)
    private = candidates.filter(public=False, viewers=None, editors=None)
    return private.order_by("pk").last()


def _under_way(into: Collection | str, **origin: object) -> Import | None:
    """The very same import, if it has been started and has not ended."""
    running = Import.objects.filter(job__state__in=Job.UNFINISHED, job__cancelling=False, **origin)
    if isinstance(into, str):
        return running.filter(
            collection__name=clean_name(into), collection__owner_id=default_owner_id()
        ).first()
    return running.filter(collection=into).first()


def _start(
    into: Collection | str,
    staging: Staging,
    labels: Table | None,
    dpi: float | None,
    default_name: str = "",
    **origin: object,
) -> Import:
    """With no collection to go `into`, a new one gets the `default_name`, or one like it."""
    labels_name = storable(labels[0]) if labels else ""
    check_dpi(dpi)
    if labels:
        read_labels(labels[1], labels_name)
        staging.keep_labels(labels[1])
    with transaction.atomic():
        locks.for_transaction(NAMING_LOCK)
        into = into or unused_name(default_name)
        collection = to_import_into(clean_name(into)) if isinstance(into, str) else into
        return Import.objects.create(
            collection=collection,
            job=Job.objects.create(
                kind="import", title=f"Import into {collection.name}", subject=collection.pk
            ),
            staging=staging.key,
            labels_name=labels_name,
            dpi=dpi,
            **origin,
        )
