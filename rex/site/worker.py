"""The worker process that `rex serve` starts. It lives as long as its standard input is open."""

import os
import signal
import sys
import threading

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
    app.WorkController(
        pool_cls="threads",
        concurrency=JOBS_AT_ONCE,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def _exit_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # Jobs are safe to stop anywhere, and the next start takes them up.


if __name__ == "__main__":
    main()
