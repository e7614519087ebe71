"""After an upgrade that changes the pipeline, measure the stored originals again."""

from django.db import transaction
from django.db.models import QuerySet

from corpus import measurements, originals
from corpus.models import Collection, Document
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.parallel import in_parallel
from rex.site import jobs
from rex.site.models import Job
from rex.version import PIPELINE
from rex.writers.handprint import Handprint

BATCH = 50  # documents between two reports of progress


def queue_if_needed() -> None:
    with transaction.atomic():
        if _outdated().exists() and not jobs.unfinished().filter(kind="remeasure").exists():
            Job.objects.create(kind="remeasure", title="Measuring again after an upgrade")


def run(job: Job) -> str:
    jobs.report(job, "Measuring", total=job.done + _outdated().count())
    while batch := list(_outdated()[:BATCH]):
        jobs.stop_if_cancelled(job)
        measured = list(zip(batch, in_parallel(_measure, batch), strict=True))
        with transaction.atomic():
            Document.objects.bulk_update(batch, measurements.FIELDS)
            left = Document.objects.only("pk").in_bulk([document.pk for document in batch])
            measurements.keep_handprints(
                (own, new) for own, new in measured if new and own.pk in left
            )
            for collection in Collection.objects.filter(documents__in=batch).distinct():
                collection.touch()
            jobs.report(job, "Measuring", job.done + len(batch))
    return f"Measured {job.done:,} documents again."


def _outdated() -> QuerySet[Document]:
    return Document.objects.exclude(pipeline=PIPELINE)


def _measure(document: Document) -> Handprint | None:
    try:
        page = read_page(originals.path_of(document.digest), document.page)
        return measurements.measure(document, page)
    except InputError as cause:
        measurements.store_failure(document, str(cause))
        return None
