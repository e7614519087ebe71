"""Check a request to import, and record it as a job. Nothing is stored if it cannot work."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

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

Table = tuple[str, bytes]  # the name and the content of a table of labels

DEFAULT_COLLECTION_NAME = "My scans"
NAMING_LOCK = "naming collections"  # It keeps two requests from taking the same unused name.


def import_path(
    path: Path,
    name: str | None = None,
    labels: Path | None = None,
    dpi: float | None = None,
    zones: Sequence[str] = (),
) -> Import:
    """Start to import a folder or a file. Without a `name`, the collection is called after it."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    path = Path(os.path.abspath(path))
    folder = storable(path.name) if path.is_dir() else ""
    if name is None:
        name = folder or path.stem
    table = read_table(labels) if labels else None
    return _start(
        name, Staging(), table, dpi, source=os.fsencode(path), folder=folder, zones=list(zones)
    )


def import_source(
    source: str,
    *,
    name: str | None,
    labels: Path | None,
    leaves: str,
    zones: Sequence[str],
    dpi: float | None,
) -> Import:
    """Start to import a path or a IIIF address, and refuse the options that do not apply to it."""
    if not is_address(source):
        if leaves:
            raise InputError("Leaves are chosen from a IIIF manifest. Give its address.")
        return import_path(Path(source), name, labels, dpi, zones)
    if zones:
        raise InputError("Zones are those of ALTO or PAGE files, which a manifest does not bring.")
    if labels:
        raise InputError("Import the manifest first, and then its table of labels by itself.")
    return import_address(source, name, leaves, dpi)


def import_address(
    address: str, into: Collection | str | None, leaves: str = "", dpi: float | None = None
) -> Import:
    """Start to import a IIIF manifest or collection, unless the same import is under way.

    Without `into`, the leaves join those that this address brought before, or a new collection.
    """
    from corpus.iiif.leaf_ranges import choose_leaves

    address = address.strip()
    manifest = Library().fetch_manifest(address)
    if manifest.leaves:
        choose_leaves(manifest.leaves, leaves)  # This refuses a bad choice before there is a job.
    with transaction.atomic():
        locks.for_transaction(NAMING_LOCK)
        into = into or _private_collection_of(address) or unused_name(manifest.label or "IIIF")
        if unfinished := _find_unfinished(into, address=address, leaves=leaves, dpi=dpi):
            return unfinished
        return _start(into, Staging(), None, dpi, address=address, leaves=leaves)


def import_upload(
    staging: Staging, into: Collection | str, labels: Table | None, dpi: float | None, folder: str
) -> Import:
    """Start to import the files that were uploaded to `staging`.

    If `into` is empty, they go into a new collection, called after their folder or their one file.
    """
    uploads = staging.uploads()
    if not uploads or Import.objects.filter(staging=staging.key).exists():
        raise InputError("There are no files to import. Choose some, and upload them.")
    only_stem = PurePosixPath(uploads[0].name).stem if len(uploads) == 1 else ""
    default_name = folder.strip() or only_stem.strip() or DEFAULT_COLLECTION_NAME
    return _start(into, staging, labels, dpi, default_name, folder=storable(folder))


@transaction.atomic
def import_demo() -> Import:
    """Start to draw and import the synthetic collection, unless that is under way."""
    locks.for_transaction(NAMING_LOCK)
    if unfinished := _find_unfinished(demo.COLLECTION_NAME, demo=True):
        return unfinished
    return _start(demo.COLLECTION_NAME, Staging(), table=None, dpi=None, demo=True)


def read_table(path: Path) -> Table:
    """Read the file of a table, but only so far as to show that it is over the limit."""
    try:
        with path.open("rb") as file:
            return path.name, file.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: it cannot be opened ({error.strerror})") from error


def _private_collection_of(address: str) -> Collection | None:
    """Find the user's latest collection with an import of this address that nobody else can see."""
    candidates = Collection.objects.filter(owner_id=default_owner_id(), imports__address=address)
    private = candidates.filter(public=False, viewers=None, editors=None)
    return private.order_by("pk").last()


def _find_unfinished(into: Collection | str, **fields: object) -> Import | None:
    """Find an import with these fields into this collection that has started and not ended."""
    imports = Import.objects.filter(job__state__in=Job.UNFINISHED, job__cancelling=False, **fields)
    if isinstance(into, str):
        return imports.filter(
            collection__name=clean_name(into), collection__owner_id=default_owner_id()
        ).first()
    return imports.filter(collection=into).first()


def _start(
    into: Collection | str,
    staging: Staging,
    table: Table | None,
    dpi: float | None,
    default_name: str = "",
    **fields: object,
) -> Import:
    """Create an `Import` with these further fields, and its job.

    If `into` is empty, a new collection gets the `default_name`, or an unused name like it.
    """
    check_dpi(dpi)
    labels_name = ""
    if table:
        table_name, content = table
        labels_name = storable(table_name)
        read_labels(content, labels_name)  # This refuses a bad table before there is a job.
        staging.keep_labels(content)
    with transaction.atomic():
        locks.for_transaction(NAMING_LOCK)
        into = into or unused_name(default_name)
        collection = to_import_into(clean_name(into)) if isinstance(into, str) else into
        job = Job.objects.create(
            kind="import", title=f"Import into {collection.name}", subject=collection.pk
        )
        return Import.objects.create(
            collection=collection,
            job=job,
            staging=staging.key,
            labels_name=labels_name,
            dpi=dpi,
            **fields,
        )
