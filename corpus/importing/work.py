"""Run an import's job: threads read and measure pages, and the job's thread records them."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile

from django.db.models import QuerySet

from corpus.documents import remeasuring
from corpus.iiif.listing import list_leaves
from corpus.importing.listing import gather_sources, list_files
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
MAX_BATCH_SIZE = 100  # pages
CHUNK_SIZE = 128  # entries that one worker takes at a time
# A job's attempts are counted since it last made progress, so more than one means a crash.
MAX_ASSISTED_ATTEMPTS = 1  # After more, other workers keep away from the file that may be to blame.
MAX_PARALLEL_ATTEMPTS = 2  # After more, pages are read one by one to find that file.
MAX_CRASHES = 3  # on one file, read alone, before it is given up

ReadEntry = Callable[[Entry], Outcome]


def run(job: Job) -> str:
    """Do an import, or go on with one that was cut off, and return its summary."""
    task = job.task
    job.afterwards.append(Staging(task.staging).clear)
    try:
        jobs.stop_if_cancelled(job)
        if not task.listed:
            list_entries = list_leaves if task.address else list_files
            list_entries(task)
        _process_entries(task)
        # A new resolution or layout leaves the documents that were there before stale.
        while stale := list(task.collection.documents.filter(pipeline=STALE)[:MAX_BATCH_SIZE]):
            remeasuring.measure_again(stale)
    except jobs.CancelledError:
        raise jobs.CancelledError(summary(task)) from None
    return summary(task)


def assist() -> None:
    """Take a share of any import that another process is running, if its files can be had here."""
    running = Import.objects.filter(
        listed=True, job__state=Job.State.RUNNING, job__cancelling=False
    )
    for task in running.filter(job__attempts__lte=MAX_ASSISTED_ATTEMPTS, address=""):
        # An abandoned import is left alone: only a job counts crashes, and finds the file to blame.
        runs_elsewhere = task.job_id not in jobs.running_here and not jobs.is_abandoned(task.job)
        if runs_elsewhere and _has_files_here(task):
            with suppress(jobs.CancelledError):
                _process_chunks(task, _prepare_reader(task), wait=False)


def _has_files_here(task: Import) -> bool:
    """Tell whether this machine can get the files: any can get uploads, but a path must exist."""
    return not task.source or os.path.exists(bytes(task.source))


def _waiting_entries(task: Import) -> QuerySet[Entry]:
    return task.entries.filter(state=Entry.State.WAITING).order_by("pk")


def _process_entries(task: Import) -> None:
    """Read and record entries until none is waiting."""
    job = task.job
    waiting = _waiting_entries(task)
    total = task.entries.count()
    job.done = total - waiting.count()
    jobs.report(job, "Preparing (a little longer the very first time)", total=total)
    read = _prepare_reader(task)
    if job.attempts > MAX_PARALLEL_ATTEMPTS:
        _process_suspects(task, read)
    while waiting.exists():
        # First take the chunks that are free, and then wait for those that other workers hold.
        _process_chunks(task, read, wait=False)
        _process_chunks(task, read, wait=True)


def _prepare_reader(task: Import) -> ReadEntry:
    """Bring the import's files to this machine, and return the function that reads an entry."""
    staging = Staging(task.staging)
    with locks.holding(f"gather-{uuid.getnode()}-{task.pk}"):
        if not task.address and not staging.gathered.exists():  # It was listed on another machine.
            gather_sources(task.job, bytes(task.source), staging, task.demo)
    return Reader(task, task.collection.documents.exclude(task=task)).read


def _process_chunks(task: Import, read: ReadEntry, wait: bool) -> None:
    """Process the waiting entries in chunks, each under its own lock, so that workers share them.

    A chunk that another worker holds is passed over, unless `wait` is true.
    """
    job = task.job
    waiting = _waiting_entries(task)
    lock_seconds = -1 if wait else 0  # -1 is without a limit.
    end_id = 0
    while first_id := waiting.filter(pk__gte=end_id).values_list("pk", flat=True).first():
        jobs.stop_if_cancelled(job)
        # Chunks end at multiples of their size, so that all workers agree on their locks.
        end_id = (first_id // CHUNK_SIZE + 1) * CHUNK_SIZE
        with locks.holding(f"turn-{task.pk}-{end_id}", lock_seconds) as held:
            if not held:
                continue
            entries = list(waiting.filter(pk__gte=first_id, pk__lt=end_id))
            until_cancelled = takewhile(lambda _: not job.cancelling, entries)
            for batch in _in_timed_batches(in_parallel(read, until_cancelled)):
                record(task, batch)


def _process_suspects(task: Import, read: ReadEntry) -> None:
    """After repeated crashes, read the pages that may have been under way one by one."""
    warm_up()
    for entry in _waiting_entries(task)[: MAX_PENDING + MAX_BATCH_SIZE]:
        outcome = _read_counting_crashes(read, entry)
        Entry.objects.filter(pk=entry.pk).update(attempts=0)
        record(task, [outcome])
        jobs.stop_if_cancelled(task.job)


def _read_counting_crashes(read: ReadEntry, entry: Entry) -> Outcome:
    """Store the attempt before reading an entry, so that a file which keeps crashing is skipped."""
    if entry.attempts >= MAX_CRASHES:
        entry.cause = f"reading it stopped the program {MAX_CRASHES} times"
        return Outcome(entry)
    row = Entry.objects.filter(pk=entry.pk)
    row.update(attempts=entry.attempts + 1)
    try:
        return read(entry)
    except jobs.INTERRUPTIONS:  # These are not the file's fault.
        row.update(attempts=entry.attempts)
        raise


def _in_timed_batches(outcomes: Iterator[Outcome]) -> Iterator[list[Outcome]]:
    """Yield the first outcome at once, and the rest whenever a batch is due or full."""
    batch = []
    due = 0.0
    for outcome in outcomes:
        batch.append(outcome)
        if time.monotonic() >= due or len(batch) == MAX_BATCH_SIZE:
            yield batch
            batch = []
            due = time.monotonic() + BATCH_SECONDS
    if batch:
        yield batch
