"""After an upgrade that changes the pipeline, measure the stored originals again."""

from django.db import transaction
from django.db.models import QuerySet

from corpus import measurements, originals
from corpus.models import Collection, Document
from rex.description import describe_page
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.parallel import in_parallel
from rex.site import jobs
from rex.site.models import Job
from rex.version import PIPELINE

BATCH = 50  # documents between two reports of progress


def queue_if_needed() -> None:
    with transaction.atomic():
        if _outdated().exists() and not jobs.unfinished().filter(kind="remeasure").exists():
            Job.objects.create(kind="remeasure", title="Measuring again after an upgrade")


def run(job: Job) -> str:
    jobs.report(job, "Measuring", total=job.done + _outdated().count())
    while batch := list(_outdated()[:BATCH]):
        jobs.stop_if_cancelled(job)
        measured = list(in_parallel(_measure, batch))
        with transaction.atomic():
            Document.objects.bulk_update(measured, measurements.FIELDS)
            for collection in Collection.objects.filter(documents__in=measured).distinct():
                collection.touch()
            jobs.report(job, "Measuring", job.done + len(batch))
    return f"Measured {job.done:,} documents again."


def _outdated() -> QuerySet[Document]:
    return Document.objects.exclude(pipeline=PIPELINE)


def _measure(document: Document) -> Document:
    try:
        page = read_page(originals.path_of(document.digest), document.page)
        measurements.store(document, describe_page(page, document.box, document.given_dpi))
    except InputError as cause:
        measurements.store_failure(document, str(cause))
    return document
