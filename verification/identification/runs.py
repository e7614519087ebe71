"""What the runs on a collection share: starting one, its features, and recording its results."""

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

DOCUMENTS_PER_BATCH = 100  # whose features are taken between two reports of progress
FEATURE_DTYPE = "<f4"  # of the published features, as they are stored


def runs_of_kind(kind: str) -> QuerySet[Run]:
    """Return the runs whose job is of this kind, the newest first."""
    return Run.objects.filter(job__kind=kind).select_related("job").order_by("-pk")


@transaction.atomic
def start_run(collection: Collection, kind: str, title_prefix: str, method: str) -> Run:
    """Queue a run on a collection.

    If one by this method is under way, and no document has changed since it began, that one is
    returned.
    """
    collection.lock()
    collection.refresh_from_db(fields=["revision"])
    latest = runs_of_kind(kind).filter(collection=collection).first()
    if latest:
        asks_the_same = latest.method == method and latest.revision == collection.revision
        is_under_way = not (latest.job.finished or latest.job.cancelling)
        if asks_the_same and is_under_way:
            return latest
    title = f"{title_prefix} {collection.name}"
    job = Job.objects.create(kind=kind, title=title, subject=collection.pk)
    return Run.objects.create(
        collection=collection, job=job, method=method, revision=collection.revision
    )


def hands_for(run: Run, index: Index) -> Hands:
    """Return the collection's handprints, with the published features if the method needs them.

    Those features are taken when they are first needed, and then stored.
    """
    if not method_named(run.method).published:
        return index.hands
    stored = list(stored_handprints(index.ids.tolist()))
    _add_published_features(run.job, index, stored)
    return Hands(_with_published_features(handprint) for handprint in stored)


def result_recorder(run: Run, message: str, total: int) -> Callable[[Any], None]:
    """Return a function that stores each result as it comes, so that the page can draw it."""
    run.results = []
    jobs.report(run.job, message, 0, total)

    def record(result: Any) -> None:
        run.results.append(asdict(result))
        run.save(update_fields=["results"])
        jobs.report(run.job, message, len(run.results))
        jobs.stop_if_cancelled(run.job)

    return record


def _add_published_features(job: Job, index: Index, stored: list[StoredHandprint]) -> None:
    """Take and save the features that are missing. `stored` is in the order of the index's rows."""
    missing_rows = [row for row, handprint in enumerate(stored) if not handprint.angles]
    for done in range(0, len(missing_rows), DOCUMENTS_PER_BATCH):
        jobs.report(job, f"Taking the published features ({done:,} of {len(missing_rows):,})")
        jobs.stop_if_cancelled(job)
        rows = missing_rows[done : done + DOCUMENTS_PER_BATCH]
        batch = [stored[row] for row in rows]
        features = in_parallel(_take_published_features, index.documents(rows))
        for handprint, (angles, concavity) in zip(batch, features, strict=True):
            handprint.angles = angles.astype(FEATURE_DTYPE).tobytes()
            handprint.concavity = concavity.astype(FEATURE_DTYPE).tobytes()
        StoredHandprint.objects.bulk_update(batch, ["angles", "concavity"])


def _take_published_features(document: Document | None) -> tuple[np.ndarray, np.ndarray]:
    if not document:
        raise InputError("A document was deleted just now. Try again.")
    ink = find_page_ink(originals.page_of(document), document.box)[0]
    return published_features(ink)


def _with_published_features(stored: StoredHandprint) -> Handprint:
    angles = np.frombuffer(stored.angles, FEATURE_DTYPE)
    concavity = np.frombuffer(stored.concavity, FEATURE_DTYPE)
    return Handprint(bytes(stored.data), (angles, concavity))
