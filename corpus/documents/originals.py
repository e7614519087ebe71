"""Originals, kept unchanged under their SHA-256, however many documents share them."""

import datetime
from collections.abc import Iterable, Mapping
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from corpus.models import Discard, Document
from rex.boxes import crop_to_box
from rex.errors import about
from rex.ink.decode import Page, read_page
from rex.site.background import jobs
from rex.site.data import deletion, locks, storage

if TYPE_CHECKING:
    from rex.signatures.signature import Signature

# A finished discard is remembered far longer than an import takes from storing a file to
# recording its document.
DISCARD_RETENTION = datetime.timedelta(days=1)
MAX_DISCARDS_PER_TRANSACTION = 200  # so that other processes get their turn to write
# More errors in one transaction mean that the storage is unreachable, and each takes a long time.
MAX_REFUSALS = 3


def keep(path: Path, digest: str) -> None:
    """Copy a file into the storage, under its SHA-256."""
    storage.keep_file(stored_name(digest), path)


def path_of(digest: str) -> Path:
    """Return a local path at which the original can be read."""
    return storage.local_path(stored_name(digest))


def page_of(document: Document, colour: bool = False) -> Page:
    """Read a document's page from its original, and apply its turn and its regions."""
    page = read_page(path_of(document.digest), document.page, colour)
    return document.prepared.apply(page)


def signature_of(document: Document) -> Signature:
    """Read the signature that lies within the document's box on the turned page."""
    from rex.signatures.signature import signature_from_image  # slow to load, and seldom needed

    with about(document.title):
        image = crop_to_box(page_of(document, colour=True).image, document.box)
    return signature_from_image(image, document.title)


def derived_name(digest: str, name: str) -> str:
    """Name a file that is derived from an original, so that it is deleted with the original."""
    return f"{_sharded_name('derived', digest)}/{name}"


def announce_discarding(digests: Iterable[str]) -> list[Discard]:
    """Record that these originals are to be deleted unless a document still uses them.

    Call this within the transaction that deletes their documents, and `discard` after it.
    """
    return Discard.objects.bulk_create(Discard(digest=digest) for digest in digests)


def forget_discards() -> None:
    """Delete the records of discards that were carried out long ago."""
    Discard.objects.filter(pending=False, at__lt=timezone.now() - DISCARD_RETENTION).delete()


def restore_if_discarded(files: Mapping[str, Path]) -> None:
    """Store again any of these originals that a deletion may have removed since it was kept.

    Call this within the transaction that adds their documents. `files` maps digests to paths.
    The discards are looked up in the database, because asking the storage about each file would
    make every worker wait for this one's round trips.
    """
    locks.for_transaction("originals", shared=True)
    discarded = Discard.objects.filter(digest__in=files).values_list("digest", flat=True)
    for digest in set(discarded):
        keep(files[digest], digest)


def discard(announced: Iterable[Discard]) -> None:
    """Delete each of these originals that no document uses."""
    pending = [(row.pk, row.digest) for row in announced]
    with deletion.collecting_refusals() as refusals:
        for batch in batched(pending, MAX_DISCARDS_PER_TRANSACTION, strict=False):
            refusals += _discard_batch(dict(batch))


@transaction.atomic
def _discard_batch(digests: dict[int, str]) -> list[Exception]:
    """Delete the unused originals among these, and return the errors that the storage raised.

    `digests` is keyed by the id of the discard. The lock keeps an import from adding a document
    between the check and the deletion.
    """
    locks.for_transaction("originals")
    documents = Document.objects.filter(digest__in=digests.values())
    in_use = set(documents.values_list("digest", flat=True))
    finished_ids = []
    refusals = []
    for pk, digest in digests.items():
        try:
            if digest not in in_use:
                storage.delete(stored_name(digest))
                storage.delete_below(_sharded_name("derived", digest))
            finished_ids.append(pk)
        except jobs.STORAGE_ERRORS as error:
            refusals.append(error)
            if len(refusals) == MAX_REFUSALS:
                break
    Discard.objects.filter(pk__in=finished_ids).update(pending=False, at=timezone.now())
    return refusals


def stored_name(digest: str) -> str:
    """Return an original's name in the storage."""
    return _sharded_name("originals", digest)


def _sharded_name(folder: str, digest: str) -> str:
    return f"{folder}/{digest[:2]}/{digest}"
