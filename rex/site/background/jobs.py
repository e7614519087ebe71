"""Run, follow and cancel long work, in the worker or in a command.

Whoever holds a job's lock is running it. The system frees that lock when a process dies, so
an unfinished job with a free lock can be taken up again. Every job must be safe to start twice.
"""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.module_loading import import_string

from rex.errors import InputError
from rex.site.data import locks
from rex.site.models import Job

MAX_ATTEMPTS = 10  # starts in a row that make no progress
LOCK_TIMEOUT = 0.5  # seconds. Another process may hold a lock briefly, only to see if it is free.
OUTAGE_MESSAGE = "The database or the storage is away or refuses, or its disk is full"

# The errors of an outage, after which a job is tried again and does not fail.
INTERRUPTIONS: tuple[type[Exception], ...] = (OperationalError, InterfaceError)
if settings.BUCKET:
    from botocore.exceptions import BotoCoreError, ClientError

    INTERRUPTIONS += (BotoCoreError, ClientError)
STORAGE_ERRORS: tuple[type[Exception], ...] = (OSError, *INTERRUPTIONS)

# The fields of a job that `report` saves.
PROGRESS_FIELDS = ("message", "done", "total", "furthest", "attempts", "paced_from", "paced_done")

running_here: set[int] = set()  # the ids of the jobs that this process is running
logger = logging.getLogger(__name__)


class CancelledError(Exception):
    """Raised within a job, to end it."""


def unfinished() -> QuerySet[Job]:
    """Return the jobs that are waiting or running, oldest first."""
    return Job.objects.filter(state__in=Job.UNFINISHED).order_by("pk")


def run(job_id: int, wait: bool = False) -> None:
    """Do a job in this thread. If another process has it, leave it, or `wait` for its end."""
    timeout = locks.FOREVER if wait else LOCK_TIMEOUT
    with locks.holding(_lock_name(job_id), timeout) as is_held:
        if not is_held:
            return
        row = unfinished().filter(pk=job_id)
        claimed = row.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, paced_from=None)
        if claimed:
            _run_claimed(job_id, row)


def _lock_name(job_id: int) -> str:
    return f"job-{job_id}"


def _run_claimed(job_id: int, row: QuerySet[Job]) -> None:
    """Run a job whose lock is held. `row` selects it for as long as it is unfinished."""
    running_here.add(job_id)
    logger.info("job=%s started", job_id)
    try:
        job = row.get()
        state, message = _attempt(job)
    except INTERRUPTIONS as error:  # It is tried again for as long as that lasts.
        logger.error("job=%s waits: %s", job_id, error)
        if _cancel_or_report_outage(row):
            return
        raise
    finally:
        running_here.discard(job_id)
    logger.info("job=%s %s", job_id, state)
    row.update(state=state, message=message)
    for clear_up in job.afterwards:
        with suppress(*STORAGE_ERRORS):  # The hourly upkeep takes what is left.
            clear_up()


def _cancel_or_report_outage(row: QuerySet[Job]) -> bool:
    """End a job that is being cancelled and return True, or else record why it has to wait."""
    with suppress(*INTERRUPTIONS):
        if row.filter(cancelling=True).update(state=Job.State.CANCELLED, message="Cancelled."):
            return True
        row.update(
            message=f"{OUTAGE_MESSAGE}. Rex keeps trying.",
            attempts=Greatest(F("attempts") - 1, 0),  # An outage does not count against the job.
        )
    return False


def report(job: Job, message: str, done: int | None = None, total: int | None = None) -> None:
    """Record how far a job is, and learn whether it has been cancelled."""
    job.message = message
    if total is not None:
        job.total = total
    if done is not None and done != job.done:
        job.done = done
        if done > job.furthest:
            job.furthest = done
            job.attempts = 0
        if not job.paced_from:
            job.paced_from = timezone.now()
            job.paced_done = done
    job.save(update_fields=PROGRESS_FIELDS)
    job.refresh_from_db(fields=["cancelling"])


def progress(job: Job, message: str) -> Callable[[int, int], None]:
    """Return a callback `(done, total)` that reports progress, and ends a cancelled job."""

    def on_progress(done: int, total: int) -> None:
        report(job, message, done, total)
        if job.cancelling:
            raise CancelledError

    return on_progress


def stop_if_cancelled(job: Job) -> None:
    """Raise `CancelledError` if somebody has asked the job to stop."""
    job.refresh_from_db(fields=["cancelling"])
    if job.cancelling:
        raise CancelledError


def cancel(job: Job, wait: bool = False) -> None:
    """Ask a job to stop. What it has finished is kept."""
    unfinished().filter(pk=job.pk).update(cancelling=True)
    if wait or is_abandoned(job):
        run(job.pk, wait)  # The job sees that it is cancelled, and clears up after itself.
    job.refresh_from_db()


def is_abandoned(job: Job) -> bool:
    """Return whether no process is running the job."""
    with locks.holding(_lock_name(job.pk), 0) as is_held:
        return is_held


def _attempt(job: Job) -> tuple[str, str]:
    """Do the job's work, and return its final state and message. An outage is raised."""
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise InputError(f"It was stopped {MAX_ATTEMPTS} times at the same place.")
        work = import_string(settings.JOBS[job.kind])
        return Job.State.DONE, work(job)
    except INTERRUPTIONS:
        raise
    except KeyboardInterrupt, SystemExit:
        raise
    except CancelledError as ending:
        return Job.State.CANCELLED, f"Cancelled. {ending}".strip()
    except (InputError, OSError) as error:
        return Job.State.FAILED, str(error)
    except MemoryError:
        return Job.State.FAILED, "It needs more memory than this computer gives Rex."
    except BaseException as error:  # A panic in a library that is written in Rust is no Exception.
        logger.exception("job=%s met a fault", job.pk)
        return Job.State.FAILED, f"Rex met a fault of its own ({error!r})."
