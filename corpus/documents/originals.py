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

REMEMBERED = datetime.timedelta(days=1)  # far longer than from keeping a file to recording it
DISCARDS_AT_ONCE = 200  # to a transaction, so that other writers get their turn
MAX_REFUSALS = 3  # in one transaction. More mean that the storage is away, and each takes long.


def keep(path: Path, digest: str) -> None:
    storage.keep_file(stored_name(digest), path)


def path_of(digest: str) -> Path:
    return storage.local_path(stored_name(digest))


def page_of(document: Document, colour: bool = False) -> Page:
    """Turned, and with its regions."""
    return document.prepared.apply(read_page(path_of(document.digest), document.page, colour))


def signature_of(document: Document) -> Signature:
    """On the turned page, and within its region."""
    from rex.signatures.signature import signature_from_image  # slow to load, and seldom needed

    with about(document.title):
        image = crop_to_box(page_of(document, colour=True).image, document.box)
    return signature_from_image(image, document.title)


def derived_name(digest: str, name: str) -> str:
    """Where to store something made from an original, so that it is deleted with it."""
    return f"{_name('derived', digest)}/{name}"


def announce_discarding(digests: Iterable[str]) -> list[Discard]:
    """Call within the transaction that deletes their documents, and `discard` after it."""
    return Discard.objects.bulk_create(Discard(digest=digest) for digest in digests)


def forget_discards() -> None:
    Discard.objects.filter(pending=False, at__lt=timezone.now() - REMEMBERED).delete()


def make_sure_of(files: Mapping[str, Path]) -> None:
    """Within the transaction that adds their documents, for files that were kept before it.

    Asking the storage about each would make every worker wait for one's round trips.
    """
    locks.for_transaction("originals", shared=True)
    for digest in set(Discard.objects.filter(digest__in=files).values_list("digest", flat=True)):
        keep(files[digest], digest)


def discard(announced: Iterable[Discard]) -> None:
    """Delete each of these originals that no document uses."""
    pending = [(row.pk, row.digest) for row in announced]
    with deletion.collecting_refusals() as refusals:
        for batch in batched(pending, DISCARDS_AT_ONCE, strict=False):
            refusals += _discard(dict(batch))


@transaction.atomic
def _discard(digests: dict[int, str]) -> list[Exception]:
    """Under a lock, so that no import adds a document in between. Gives the storage's errors."""
    locks.for_transaction("originals")
    users = Document.objects.filter(digest__in=digests.values())
    in_use = set(users.values_list("digest", flat=True))
    done, refusals = [], []
    for pk, digest in digests.items():
        try:
            if digest not in in_use:
                storage.delete(stored_name(digest))
                storage.delete_below(_name("derived", digest))
            done.append(pk)
        except jobs.STORAGE_ERRORS as error:
            refusals.append(error)
            if len(refusals) == MAX_REFUSALS:
                break
    Discard.objects.filter(pk__in=done).update(pending=False, at=timezone.now())
    return refusals


def stored_name(digest: str) -> str:
    return _name("originals", digest)


def _name(kind: str, digest: str) -> str:
    return f"{kind}/{digest[:2]}/{digest}"
