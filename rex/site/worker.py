"""The worker process of one queue. It lives as long as its standard input is open."""

import logging
import os
import signal
import sys
import threading
import time

from rex.site.cli import configure

JOBS_AT_ONCE = 3  # so that one dropped file need not wait for a whole archive


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to act on.
    configure()
    import django

    django.setup()
    from rex.description import warm_up
    from rex.site.celery import app

    # Started after numpy is loaded: on Windows, a blocked read of stdin stalls that.
    threading.Thread(target=_exit_with_server, daemon=True).start()
    threading.Thread(target=warm_up, daemon=True).start()
    if sys.argv[1] == "bulk":
        threading.Thread(target=_assist, daemon=True).start()
    app.WorkController(
        queues=sys.argv[1:],
        pool_cls="threads",
        concurrency=JOBS_AT_ONCE,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def _assist() -> None:
    from django.conf import settings
    from django.db import connection
    from django.utils.module_loading import import_string

    while settings.REDIS_URL:
        try:
            import_string(settings.ASSIST)()
        except Exception:  # The worker whose job it is will do these pages.
            logging.getLogger(__name__).exception("Could not assist with an import")
            connection.close()
        time.sleep(1)


def _exit_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # Jobs are safe to stop anywhere, and the next start takes them up.


if __name__ == "__main__":
    main()
