"""The import job: threads read and measure pages, and this one records them in batches."""

import time
from collections.abc import Iterator
from itertools import takewhile

from corpus import remeasuring
from corpus.iiif.listing import list_leaves
from corpus.importing.listing import list_files
from corpus.importing.reading import Reader
from corpus.importing.recording import Outcome, record
from corpus.importing.report import summary
from corpus.importing.staging import Staging
from corpus.models import STALE, Entry, Import
from rex.description import warm_up
from rex.parallel import AHEAD, in_parallel
from rex.site import jobs
from rex.site.models import Job

BATCH_SECONDS = 0.4  # between two writes: soon enough to watch, and rare enough to cost nothing
MOST_IN_BATCH = 100
LOADED = 500  # entries in memory at a time
MOST_CRASHES = 3  # on one file, read alone, before it is given up


def run(job: Job) -> str:
    task = job.task
    try:
        jobs.stop_if_cancelled(job)
        if not task.listed:
            (list_leaves if task.address else list_files)(task)
        _work_through(task)
        while stale := list(task.collection.documents.filter(pipeline=STALE)[:MOST_IN_BATCH]):
            remeasuring.measure_again(stale)
    except jobs.CancelledError:
        raise jobs.CancelledError(summary(task)) from None
    finally:
        Staging(task.staging).clear()
    return summary(task)


def _work_through(task: Import) -> None:
    job, waiting = task.job, task.entries.filter(state=Entry.State.WAITING).order_by("pk")
    total = task.entries.count()
    job.done = total - waiting.count()
    jobs.report(job, "Preparing (a little longer the very first time)", total=total)
    earlier = task.collection.documents.exclude(task=task)
    read = Reader(task, earlier).read
    if job.attempts > 2:
        warm_up()
        for entry in waiting[: AHEAD + MOST_IN_BATCH]:
            record(task, [read(entry) if _may_try_alone(entry) else Outcome(entry)])
            jobs.stop_if_cancelled(job)
    while entries := list(waiting[:LOADED]):
        jobs.stop_if_cancelled(job)
        wanted = takewhile(lambda _: not job.cancelling, entries)
        for batch in _batches(in_parallel(read, wanted)):
            record(task, batch)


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
