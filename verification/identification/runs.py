"""What identification and evaluation share: starting a run, and its features."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from corpus.documents import originals
from corpus.models import Collection, Document, StoredHandprint
from corpus.search.index import Index, stored_handprints
from rex.description import find_page_ink
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.site.background import jobs
from rex.site.models import Job
from rex.writers.embedding.handprint import Handprint
from rex.writers.hands import Hands
from rex.writers.identification.methods import method_named, published_features
from verification.models import Run

BATCH = 100  # documents between two reports of progress


def of_kind(kind: str) -> QuerySet[Run]:
    """Newest first."""
    return Run.objects.filter(job__kind=kind).select_related("job").order_by("-pk")


@transaction.atomic
def create(collection: Collection, kind: str, title: str, method: str) -> Run:
    """Or the run that is under way by this method, if no document has changed since it began."""
    collection.lock()
    collection.refresh_from_db(fields=["revision"])
    latest = of_kind(kind).filter(collection=collection).first()
    if (
        latest
        and (latest.method, latest.revision) == (method, collection.revision)
        and not (latest.job.finished or latest.job.cancelling)
    ):
        return latest
    job = Job.objects.create(kind=kind, title=f"{title} {collection.name}", subject=collection.pk)
    return Run.objects.create(
        collection=collection, job=job, method=method, revision=collection.revision
    )


def hands_for(run: Run, index: Index) -> Hands:
    """The published features are taken when they are first needed, and then kept."""
    if not method_named(run.method).published:
        return index.hands
    rows = list(stored_handprints(index.ids.tolist()))
    missing = [at for at, row in enumerate(rows) if not row.angles]
    for first in range(0, len(missing), BATCH):
        jobs.report(run.job, f"Taking the published features ({first:,} of {len(missing):,})")
        jobs.stop_if_cancelled(run.job)
        batch = missing[first : first + BATCH]
        for at, views in zip(batch, in_parallel(_features, index.documents(batch)), strict=True):
            rows[at].angles, rows[at].concavity = (view.astype("<f4").tobytes() for view in views)
        StoredHandprint.objects.bulk_update([rows[at] for at in batch], ["angles", "concavity"])
    return Hands(
        Handprint(
            bytes(row.data), (np.frombuffer(row.angles, "<f4"), np.frombuffer(row.concavity, "<f4"))
        )
        for row in rows
    )


def recorder(run: Run, message: str, total: int) -> Callable[[Any], None]:
    """A function that stores each result as it comes, so that the page can draw it."""
    run.results = []
    jobs.report(run.job, message, 0, total)

    def record(result: Any) -> None:
        run.results.append(asdict(result))
        run.save(update_fields=["results"])
        jobs.report(run.job, message, len(run.results))
        jobs.stop_if_cancelled(run.job)

    return record


def _features(document: Document | None) -> tuple[np.ndarray, np.ndarray]:
    if not document:
        raise InputError("A document was deleted just now. Try again.")
    page = originals.page_of(document)
    return published_features(find_page_ink(page, document.box)[0])
