"""The import job: threads read and measure pages, and this one records them in batches."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile

from corpus.documents import remeasuring
from corpus.iiif.listing import list_leaves
from corpus.importing.listing import gather, list_files
from corpus.importing.reading import Reader
from corpus.importing.recording import Outcome, record
from corpus.importing.report import summary
from corpus.importing.staging import Staging
from corpus.models import STALE, Entry, Import
from rex.description import warm_up
from rex.parallel import MAX_PENDING, in_parallel
from rex.site.background import jobs
from rex.site.data import locks
from rex.site.models import Job

BATCH_SECONDS = 0.4  # between two writes: soon enough to watch, and rare enough to cost nothing
MAX_IN_BATCH = 100
TURN = 128  # entries that one worker takes at a time
MAX_CRASHES = 3  # on one file, read alone, before it is given up


def run(job: Job) -> str:
    task = job.task
    job.afterwards.append(Staging(task.staging).clear)
    try:
        jobs.stop_if_cancelled(job)
        if not task.listed:
            (list_leaves if task.address else list_files)(task)
        _work_through(task)
        while stale := list(task.collection.documents.filter(pipeline=STALE)[:MAX_IN_BATCH]):
            remeasuring.measure_again(stale)
    except jobs.CancelledError:
        raise jobs.CancelledError(summary(task)) from None
    return summary(task)


def assist() -> None:
    """Take a share of any import that another process is running, if its files can be had here."""
    running = Import.objects.filter(
        listed=True, job__state=Job.State.RUNNING, job__cancelling=False
    )
    for task in running.filter(job__attempts__lt=2, address=""):
        # Not one that nobody is running: only a job counts crashes, and finds the file to blame.
        elsewhere = task.job_id not in jobs.here and not jobs.is_abandoned(task.job)
        if elsewhere and (not task.source or os.path.exists(bytes(task.source))):
            with suppress(jobs.CancelledError):
                _take_turns(task, _reader(task), wait=False)


def _work_through(task: Import) -> None:
    job, waiting = task.job, task.entries.filter(state=Entry.State.WAITING).order_by("pk")
    total = task.entries.count()
    job.done = total - waiting.count()
    jobs.report(job, "Preparing (a little longer the very first time)", total=total)
    read = _reader(task)
    if job.attempts > 2:
        warm_up()
        for entry in waiting[: MAX_PENDING + MAX_IN_BATCH]:
            outcome = _read_alone(read, entry)
            Entry.objects.filter(pk=entry.pk).update(attempts=0)
            record(task, [outcome])
            jobs.stop_if_cancelled(job)
    while waiting.exists():
        _take_turns(task, read, wait=False)
        _take_turns(task, read, wait=True)


def _reader(task: Import) -> Callable[[Entry], Outcome]:
    staging = Staging(task.staging)
    with locks.holding(f"gather-{uuid.getnode()}-{task.pk}"):
        if not (task.address or staging.gathered.exists()):  # It was listed on another machine.
            gather(task.job, bytes(task.source), staging, task.demo)
    return Reader(task, task.collection.documents.exclude(task=task)).read


def _take_turns(task: Import, read: Callable[[Entry], Outcome], wait: bool) -> None:
    """Entries are taken a turn at a time, each under its lock, so that workers share them."""
    job, waiting, after = task.job, task.entries.filter(state=Entry.State.WAITING).order_by("pk"), 0
    while first := waiting.filter(pk__gte=after).values_list("pk", flat=True).first():
        jobs.stop_if_cancelled(job)
        after = (first // TURN + 1) * TURN
        with locks.holding(f"turn-{task.pk}-{after}", -1 if wait else 0) as held:
            entries = list(waiting.filter(pk__gte=first, pk__lt=after)) if held else []
            for batch in _batches(
                in_parallel(read, takewhile(lambda _: not job.cancelling, entries))
            ):
                record(task, batch)


def _read_alone(read: Callable[[Entry], Outcome], entry: Entry) -> Outcome:
    """After repeated crashes, pages are read one by one, to find a file that is to blame."""
    if entry.attempts >= MAX_CRASHES:
        entry.cause = f"reading it stopped the program {MAX_CRASHES} times"
        return Outcome(entry)
    row = Entry.objects.filter(pk=entry.pk)
    row.update(attempts=entry.attempts + 1)
    try:
        return read(entry)
    except jobs.INTERRUPTIONS:  # not the file's fault
        row.update(attempts=entry.attempts)
        raise


def _batches(outcomes: Iterator[Outcome]) -> Iterator[list[Outcome]]:
    batch, due = [], 0.0
    for outcome in outcomes:
        batch.append(outcome)
        if time.monotonic() >= due or len(batch) == MAX_IN_BATCH:
            yield batch
            batch, due = [], time.monotonic() + BATCH_SECONDS
    if batch:
        yield batch
