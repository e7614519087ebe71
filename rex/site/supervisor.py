"""Keep a worker alive for each queue, and send it every job that nobody is doing."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from rex.site import jobs, storage

ROUND = 0.2  # seconds between looks at the workers and the jobs
REMINDER = 10  # seconds before a job that nobody has taken up is sent again
UPKEEP = 3600  # seconds
QUEUES = ("bulk", "quick")

logger = logging.getLogger(__name__)


def supervise(stopping: threading.Event, each_round: Callable[[], object], eager: bool) -> None:
    """Unless it is `eager`, the worker for a person's own cases starts with the first of them."""
    from rex.site.celery import app, send

    workers: dict[str, subprocess.Popen[bytes]] = {}
    wanted, due = set(QUEUES[: 1 + eager]), dict[int, float]()
    next_upkeep = 0.0
    if not settings.REDIS_URL:
        with app.connection() as broker:  # makes the broker's tables before a worker races to
            for queue in QUEUES:
                broker.default_channel.queue_declare(queue)
    try:
        while not stopping.is_set():
            for queue in wanted:
                if queue not in workers or workers[queue].poll() is not None:
                    # -P: a folder named `rex` where the user happens to stand is not the package.
                    command = [sys.executable, "-P", "-m", "rex.site.worker", queue]
                    workers[queue], due = subprocess.Popen(command, stdin=subprocess.PIPE), {}
            try:
                for job in jobs.unfinished():
                    wanted.add(queue := QUEUES[job.kind in settings.QUICK_JOBS])
                    if due.get(job.pk, 0) < time.monotonic():
                        due[job.pk] = time.monotonic() + REMINDER
                        if jobs.is_abandoned(job):
                            send(job, queue)
                if next_upkeep < time.monotonic():
                    import_string(settings.UPKEEP)()
                    next_upkeep = time.monotonic() + UPKEEP
                each_round()
                storage.sweep()
            except Exception as error:  # The database or the broker is away, and may come back.
                logger.error("Waiting for the database or the broker: %s", error)
                connection.close()
                stopping.wait(2)
            stopping.wait(ROUND)
    finally:
        for worker in workers.values():
            worker.kill()
            worker.wait()
