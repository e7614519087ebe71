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

BATCH = 50  # documents between two reports of progress


def queue_if_needed() -> None:
    with transaction.atomic():
        if (
            _outdated().exists()
            and not jobs.unfinished().filter(kind="remeasure", subject=None).exists()
        ):
            Job.objects.create(kind="remeasure", title="Measuring again after an upgrade")


def run(job: Job) -> str:
    outdated = _outdated().filter(collection=job.subject) if job.subject else _outdated()
    jobs.report(job, "Measuring", total=job.done + outdated.count())
    while batch := list(outdated[:BATCH]):
        jobs.stop_if_cancelled(job)
        measure_again(batch)
        jobs.report(job, "Measuring", job.done + len(batch))
    return f"Measured {job.done:,} documents again."


def measure_again(batch: list[Document]) -> None:
    """One that was edited or deleted meanwhile is left as it is."""
    measured = list(zip(batch, in_parallel(_measure, batch), strict=True))
    with transaction.atomic():
        collections = list(
            Collection.objects.filter(pk__in={own.collection_id for own in batch}).order_by("pk")
        )
        for collection in collections:
            collection.touch(own.pk for own in batch if own.collection_id == collection.pk)
        now = Document.objects.only("preparation", "given_dpi").in_bulk([own.pk for own in batch])
        kept = [
            (own, new)
            for own, new in measured
            if own.pk in now
            and (now[own.pk].preparation, now[own.pk].given_dpi) == (own.preparation, own.given_dpi)
        ]
        Document.objects.bulk_update([own for own, _ in kept], measurements.FIELDS)
        measurements.keep_handprints((own, new) for own, new in kept if new)


def _outdated() -> QuerySet[Document]:
    return Document.objects.exclude(pipeline=PIPELINE)


def _measure(document: Document) -> Handprint | None:
    try:
        page = read_page(originals.path_of(document.digest), document.page)
        return measurements.measure(document, page)
    except InputError as cause:
        measurements.store_failure(document, str(cause))
        return None


def rebuild(damaged: Iterable[str]) -> int:
    """Pictures and calibrations are made on next use. A damaged original's values are kept."""
    storage.delete_below("derived")
    lacking = Q(profile=b"") | ~Q(pk__in=StoredHandprint.objects.values("pk"))
    sound = Document.objects.exclude(digest__in=[*map(posixpath.basename, damaged)])
    with transaction.atomic():
        for collection in Collection.objects.order_by("pk"):
            collection.touch()
        count = sound.filter(lacking).update(pipeline=STALE)
    queue_if_needed()
    return count
