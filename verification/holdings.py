"""Every file that cannot be made again, whether it is whole, and rebuilding all that can be."""

import posixpath
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from corpus import originals, remeasuring
from corpus.models import STALE, Collection, Document, StoredHandprint
from rex.parallel import in_parallel
from rex.site import storage
from verification.cases.archive import files_of
from verification.models import Case


def stored_files() -> dict[str, str]:
    """Each one's name in the storage, which ends in its SHA-256, and what it is of."""
    rows = Document.objects.values_list("digest", "collection__name", "file")
    found = {
        originals.stored_name(digest): f"{collection}, {file}" for digest, collection, file in rows
    }
    for case in Case.objects.all():
        examinations = [(own, list(own.results.defer("why"))) for own in case.examinations.all()]
        files = files_of(list(case.exhibits.all()), examinations)
        found |= {
            f"{case.folder}/{digest}": f"case {case.pk}, {title}" for digest, title in files.items()
        }
    return found


def strays() -> list[str]:
    """Stored originals and files of cases that no row refers to.

    A crash between storing a file and recording it leaves one. So does a lost database, which is
    why they are never deleted unasked.
    """
    stored = [*storage.walk("originals"), *storage.walk("cases")]
    return sorted(set(stored) - stored_files().keys())


def damaged(names: Iterable[str]) -> dict[str, str]:
    def check(name: str) -> tuple[str, str]:
        digest = storage.digest_of(name)
        return name, "is missing" if not digest else "has changed" * (
            digest != posixpath.basename(name)
        )

    return {name: fault for name, fault in in_parallel(check, names) if fault}


def rebuild(damaged: Iterable[str]) -> int:
    """Pictures and calibrations are made on next use. A damaged original's values are kept."""
    storage.delete_below("derived")
    lacking = Q(profile=b"") | ~Q(pk__in=StoredHandprint.objects.values("pk"))
    sound = Document.objects.exclude(digest__in=[*map(posixpath.basename, damaged)])
    with transaction.atomic():
        for collection in Collection.objects.order_by("pk"):
            collection.touch()
        count = sound.filter(lacking).update(pipeline=STALE)
    remeasuring.queue_if_needed()
    return count
