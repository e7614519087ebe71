"""Measure stored originals again: after an edit, or an upgrade that changes the pipeline."""

import posixpath
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from corpus.documents import measurements, originals
from corpus.models import STALE, Collection, Document, StoredHandprint
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.parallel import in_parallel
from rex.site.background import jobs
from rex.site.data import storage
from rex.site.models import Job
from rex.version import PIPELINE
from rex.writers.embedding.handprint import Handprint

BATCH_SIZE = 50  # documents between two reports of progress


def queue_if_needed() -> None:
    """Queue a job to measure all outdated documents, unless there are none or one is queued."""
    with transaction.atomic():
        queued = jobs.unfinished().filter(kind="remeasure", subject=None)
        if _outdated().exists() and not queued.exists():
            Job.objects.create(kind="remeasure", title="Measuring again after an upgrade")


def run(job: Job) -> str:
    """Measure the outdated documents of the job's collection, or of all if it has none."""
    outdated = _outdated()
    if job.subject:
        outdated = outdated.filter(collection=job.subject)
    jobs.report(job, "Measuring", total=job.done + outdated.count())
    while batch := list(outdated[:BATCH_SIZE]):
        jobs.stop_if_cancelled(job)
        measure_again(batch)
        jobs.report(job, "Measuring", job.done + len(batch))
    return f"Measured {job.done:,} documents again."


def measure_again(batch: list[Document]) -> None:
    """Measure documents and save them. One that was edited or deleted meanwhile is left alone."""
    measured = list(zip(batch, in_parallel(_measure, batch), strict=True))
    with transaction.atomic():
        _touch_collections(batch)
        ids = [document.pk for document in batch]
        current = Document.objects.only("preparation", "given_dpi").in_bulk(ids)
        still_valid = [
            (document, handprint)
            for document, handprint in measured
            if _is_unedited(document, current.get(document.pk))
        ]
        Document.objects.bulk_update([document for document, _ in still_valid], measurements.FIELDS)
        measurements.keep_handprints(
            (document, handprint) for document, handprint in still_valid if handprint
        )


def rebuild(damaged: Iterable[str]) -> int:
    """Delete all derived files, and queue the documents that lack a profile or a handprint.

    Pictures and calibrations are made again when they are next used. `damaged` holds the storage
    names of damaged originals, whose documents keep their values. Return how many were queued.
    """
    storage.delete_below("derived")
    damaged_digests = [posixpath.basename(name) for name in damaged]
    intact = Document.objects.exclude(digest__in=damaged_digests)
    incomplete = Q(profile=b"") | ~Q(pk__in=StoredHandprint.objects.values("pk"))
    with transaction.atomic():
        for collection in Collection.objects.order_by("pk"):
            collection.touch()
        count = intact.filter(incomplete).update(pipeline=STALE)
    queue_if_needed()
    return count


def _outdated() -> QuerySet[Document]:
    return Document.objects.exclude(pipeline=PIPELINE)


def _measure(document: Document) -> Handprint | None:
    try:
        page = read_page(originals.path_of(document.digest), document.page)
        return measurements.measure(document, page)
    except InputError as cause:
        measurements.store_failure(document, str(cause))
        return None


def _touch_collections(documents: list[Document]) -> None:
    """Log the change in each collection. Locking them in the order of their ids avoids deadlock."""
    collection_ids = {document.collection_id for document in documents}
    for collection in Collection.objects.filter(pk__in=collection_ids).order_by("pk"):
        collection.touch(
            document.pk for document in documents if document.collection_id == collection.pk
        )


def _is_unedited(measured: Document, current: Document | None) -> bool:
    """Whether the document still exists, with the settings under which it was measured."""
    return (
        current is not None
        and current.preparation == measured.preparation
        and current.given_dpi == measured.given_dpi
    )
