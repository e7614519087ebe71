"""The import job: threads read and measure pages, and this one records them in batches."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from django.db import transaction

from corpus import measurements, originals
from corpus.importing import iam
from corpus.importing.listing import list_files
from corpus.importing.report import summary
from corpus.importing.staging import Staging
from corpus.labels.editing import relabel
from corpus.labels.label import Label
from corpus.models import Document, Entry, Import
from rex.description import describe_page, warm_up
from rex.errors import InputError
from rex.ink.decode import count_pages, read_page
from rex.parallel import AHEAD, in_parallel
from rex.site import jobs
from rex.site.models import Job

BATCH_SECONDS = 0.4  # between two writes: soon enough to watch, and rare enough to cost nothing
MOST_IN_BATCH = 100
LOADED = 500  # entries in memory at a time
MOST_CRASHES = 3  # on one file, read alone, before it is given up


@dataclass
class Outcome:
    entry: Entry
    document: Document | None = None  # None if it was skipped, or is present already


def run(job: Job) -> str:
    task = job.task
    try:
        jobs.stop_if_cancelled(job)
        if not task.listed:
            list_files(task)
        _work_through(task)
    except jobs.CancelledError:
        raise jobs.CancelledError(summary(task)) from None
    finally:
        Staging(task.staging).clear()
    return summary(task)


def _work_through(task: Import) -> None:
    job, waiting = task.job, task.entries.filter(state=Entry.State.WAITING).order_by("pk")
    total = task.entries.count()
    job.done = total - waiting.count()
    jobs.report(job, "Preparing; the very first time, this takes half a minute", total=total)
    earlier = task.collection.documents.exclude(task=task).values_list("digest", "page")
    read = partial(_read, task, set(earlier))
    if job.attempts > 1 or job.done:
        warm_up()
        for entry in waiting[: AHEAD + MOST_IN_BATCH] if job.attempts > 2 else []:
            _record(task, [read(entry) if _may_try_alone(entry) else Outcome(entry)])
            jobs.stop_if_cancelled(job)
    while entries := list(waiting[:LOADED]):
        jobs.stop_if_cancelled(job)
        wanted = takewhile(lambda _: not job.cancelling, entries)
        for batch in _batches(in_parallel(read, wanted)):
            _record(task, batch)


def _may_try_alone(entry: Entry) -> bool:
    """After repeated crashes, pages are read one by one, to find a file that is to blame."""
    if entry.attempts >= MOST_CRASHES:
        entry.cause = f"reading it stopped the program {MOST_CRASHES} times"
        return False
    entry.attempts += 1
    entry.save(update_fields=["attempts"])
    return True


def _batches(outcomes: Iterator[Outcome]) -> Iterator[list[Outcome]]:
    batch, due = [], 0.0
    for outcome in outcomes:
        batch.append(outcome)
        if time.monotonic() >= due or len(batch) == MOST_IN_BATCH:
            yield batch
            batch, due = [], time.monotonic() + BATCH_SECONDS
    if batch:
        yield batch


def _read(task: Import, present: set[tuple[str, int]], entry: Entry) -> Outcome:
    """Runs in any thread, and so does not touch the database."""
    path = _path(entry)
    try:
        if entry.page == 1:
            entry.pages, entry.digest = count_pages(path), originals.digest_of(path)
        if (entry.digest, entry.page) in present:
            return Outcome(entry)
        page = read_page(path, entry.page)
        document = Document(
            collection_id=task.collection_id,
            task=task,
            file=entry.name,
            page=entry.page,
            pages=entry.pages,
            digest=entry.digest,
            region=(iam.is_whole_form(page.image.size) and entry.form_region) or [],
            given_dpi=task.dpi,
        )
        measurements.store(document, describe_page(page, document.box, task.dpi))
    except InputError as cause:
        entry.cause = str(cause)
        return Outcome(entry)
    originals.keep(path, entry.digest)
    return Outcome(entry, document)


@transaction.atomic
def _record(task: Import, batch: list[Outcome]) -> None:
    # Read again under the lock: another import of the same files may be running.
    digests = [outcome.entry.digest for outcome in batch]
    earlier = task.collection.documents.filter(digest__in=digests).exclude(task=task)
    twins: dict[tuple[str, int], list[Document]] = {}
    for twin in earlier:
        twins.setdefault((twin.digest, twin.page), []).append(twin)
    added, further = [], []
    for outcome in batch:
        entry, document = outcome.entry, outcome.document
        labels = [Label(**label) for label in entry.labels]
        if entry.page == 1:
            further += _further_pages(entry)
            task.unmatched += [text for label in labels for text in label.complaints(entry.pages)]
        if same := twins.get((entry.digest, entry.page)):
            entry.state = Entry.State.PRESENT
            for twin in [twin for twin in same if twin.file == entry.name] or same:
                relabel(twin, labels)
        elif document:
            entry.state = Entry.State.ADDED
            originals.keep(_path(entry), entry.digest)  # in case a deletion has just removed it
            for label in labels:
                label.apply(document)
            added.append(document)
        else:
            entry.state = Entry.State.SKIPPED
            entry.cause = entry.cause or "its document was deleted during this import"
        entry.save(update_fields=["state", "cause", "pages", "digest"])
    Document.objects.bulk_create(added)
    Entry.objects.bulk_create(further)
    task.save(update_fields=["unmatched"])
    task.collection.touch()
    jobs.report(task.job, "Measuring", task.job.done + len(batch), task.job.total + len(further))


def _further_pages(first: Entry) -> list[Entry]:
    shared = {key: getattr(first, key) for key in ("name", "path", "pages", "digest", "labels")}
    return [Entry(task_id=first.task_id, page=page, **shared) for page in range(2, first.pages + 1)]


def _path(entry: Entry) -> Path:
    return Path(os.fsdecode(bytes(entry.path)))
