"""The worker process of one queue. It lives as long as its standard input is open."""

import os
import signal
import sys
import threading
import traceback
from typing import Any

from celery import bootsteps

from rex.site.cli import configure

JOBS_AT_ONCE = 3  # so that one dropped file need not wait for a whole archive
ASSIST_INTERVAL = 1  # seconds between looks for another worker's import to share


class HeartbeatStep(bootsteps.StartStopStep):  # type: ignore[misc]
    """Send heartbeats while Celery's consumer is connected, and so could take a job."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    stopping = threading.Event()

    def start(self, consumer: Any) -> None:
        from rex.site.background import heartbeats
        from rex.site.background.threads import repeat_in_background

        queue = sys.argv[1]
        self.stopping = threading.Event()
        repeat_in_background(
            "The heartbeat", lambda: heartbeats.beat(queue), heartbeats.INTERVAL, self.stopping
        )

    def stop(self, consumer: Any) -> None:
        self.stopping.set()

    shutdown = stop


def main() -> None:
    """Do the jobs of the queue that the first argument names."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to act on.
    configure()
    import django
    from django.conf import settings
    from django.utils.module_loading import import_string

    django.setup()
    from rex.description import warm_up
    from rex.site.background.celery import app
    from rex.site.background.heartbeats import BULK
    from rex.site.background.threads import repeat_in_background

    queue = sys.argv[1]
    # Started after numpy is loaded: on Windows, a blocked read of stdin stalls that.
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    threading.Thread(target=warm_up, daemon=True).start()
    if queue == BULK and settings.REDIS_URL:
        assist = import_string(settings.ASSIST)
        repeat_in_background("Assisting with an import", assist, ASSIST_INTERVAL, threading.Event())
    app.steps["consumer"].add(HeartbeatStep)
    try:
        app.WorkController(
            queues=[queue],
            pool_cls="threads",
            concurrency=JOBS_AT_ONCE,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()
    except BaseException:
        traceback.print_exc()
    os._exit(1)  # No thread may keep alive a worker that takes no jobs: it must be restarted.


def _exit_with_supervisor() -> None:
    """Wait until the supervisor's end of standard input closes, and end this process."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # Jobs are safe to stop anywhere, and the next start takes them up.


if __name__ == "__main__":
    main()
