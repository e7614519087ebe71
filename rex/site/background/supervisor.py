"""Keep a worker alive for each queue, and send it every job that nobody is doing."""

import logging
import os
import subprocess
import sys
import threading
import time
from typing import Self

from django.conf import settings
from django.utils.module_loading import import_string

from rex.site.background import heartbeats, jobs
from rex.site.background.heartbeats import BULK, QUICK
from rex.site.background.threads import preload_libraries, repeat, repeat_in_background
from rex.site.data import storage, traces
from rex.site.serving import idempotency

POLL_INTERVAL = 0.2  # seconds between looks at the workers and the jobs
RESEND_INTERVAL = 10  # seconds before a job that nobody has taken up is sent again
MIN_RESTART_INTERVAL = 2  # seconds from one start of a queue's worker to the next
UPKEEP_INTERVAL = 3600  # seconds
SWEEP_INTERVAL = 5  # seconds. A sweep that has nothing to do costs one look at a file's size.

logger = logging.getLogger(__name__)


class Supervisor:
    """The owner of the worker processes, which are killed when its `with` block ends."""

    def __init__(self, queues: set[str]) -> None:
        """Workers for these `queues` start at once, and any other with its first job."""
        self.queues = queues
        self.workers: dict[str, subprocess.Popen[bytes]] = {}
        self.next_start: dict[str, float] = {}  # by queue, on the monotonic clock
        self.next_resend: dict[int, float] = {}  # by job
        self.next_beat = 0.0

    def __enter__(self) -> Self:
        preload_libraries()
        if not settings.REDIS_URL:
            _declare_queues()
        for queue in self.queues:
            self._keep_alive(queue)
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self.workers.values():
            worker.kill()
            worker.wait()
            heartbeats.forget(worker.pid)
        heartbeats.forget(os.getpid())

    def run(self, stopping: threading.Event) -> None:
        """Supervise in this thread, and do upkeep in others, until `stopping` is set."""
        repeat_in_background("Upkeep", _upkeep, UPKEEP_INTERVAL, stopping)
        repeat_in_background("Sweeping", _sweep, SWEEP_INTERVAL, stopping)
        repeat("Sending jobs to the workers", self._poll, POLL_INTERVAL, stopping)

    def _poll(self) -> None:
        for queue in self.queues:
            self._keep_alive(queue)
        self._send_jobs()
        if self.next_beat < time.monotonic():
            heartbeats.beat(heartbeats.SUPERVISOR)
            self.next_beat = time.monotonic() + heartbeats.INTERVAL

    def _keep_alive(self, queue: str) -> None:
        """Start the queue's worker, unless it is running or was started a moment ago."""
        if worker := self.workers.get(queue):
            if (status := worker.poll()) is None:
                return
            logger.error("The %s worker ended with status %s, and is restarted.", queue, status)
            del self.workers[queue]
            heartbeats.forget(worker.pid)
        if self.next_start.get(queue, 0) < time.monotonic():
            # -P: a folder named `rex` where the user happens to stand is not the package.
            command = [sys.executable, "-P", "-m", "rex.site.background.worker", queue]
            self.workers[queue] = subprocess.Popen(command, stdin=subprocess.PIPE)
            self.next_start[queue] = time.monotonic() + MIN_RESTART_INTERVAL
            self.next_resend.clear()

    def _send_jobs(self) -> None:
        from rex.site.background.celery import send

        for job in jobs.unfinished():
            queue = QUICK if job.kind in settings.QUICK_JOBS else BULK
            self.queues.add(queue)
            if self.next_resend.get(job.pk, 0) < time.monotonic():
                self.next_resend[job.pk] = time.monotonic() + RESEND_INTERVAL
                if jobs.is_abandoned(job):
                    send(job, queue)


def _declare_queues() -> None:
    """Make the tables of the SQLite broker, before two workers race to."""
    from rex.site.background.celery import app

    with app.connection() as broker:
        for queue in (BULK, QUICK):
            broker.default_channel.queue_declare(queue)


def _upkeep() -> None:
    heartbeats.forget_silent()
    idempotency.forget_old_receipts()
    traces.remove_old_upgrade_copies()
    import_string(settings.UPKEEP)()


def _sweep() -> None:
    traces.empty_log()
    storage.sweep()
