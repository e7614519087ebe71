"""The site on loopback, and the worker beside it."""

import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable

import waitress
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from rex.errors import InputError
from rex.limits import MOST_REQUEST_BYTES
from rex.site import guests, jobs

HOST = "127.0.0.1"
USUAL_PORT = 8000
THREADS = 8  # A browser opens six connections.
ROUND = 0.2  # seconds between looks at the worker and the jobs
REMINDER = 10  # seconds before a job that nobody has taken up is sent again


def listen(port: int | None) -> socket.socket:
    """Take the given port, or else the first free one from USUAL_PORT."""
    for tried in range(USUAL_PORT, USUAL_PORT + 50) if port is None else [port]:
        try:
            return socket.create_server((HOST, tried))
        except (OSError, OverflowError) as error:
            cause = error
    raise InputError(f"Port {tried} cannot be used; choose another with --port. ({cause})")


def serve(listener: socket.socket, ready: Callable[[], object]) -> None:
    """Return after Ctrl-C or SIGTERM, with the worker stopped."""
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    stopping = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[stopping])
    supervisor.start()
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=MOST_REQUEST_BYTES,
        )
        get_resolver().check()  # loads the views now, and not during the first request
        guests.DOOR.beside(listener.getsockname()[1])
        ready()
        server.run()
    finally:
        stopping.set()
        supervisor.join()
        guests.DOOR.close()


def _supervise(stopping: threading.Event) -> None:
    """Keep one worker alive, and send it every job that nobody is doing."""
    from rex.site.celery import app, send

    with app.connection() as broker:  # makes the broker's tables before the worker races to
        broker.default_channel.queue_declare(app.conf.task_default_queue)
    while not stopping.is_set():
        # -P: a folder named `rex` where the user happens to stand is not the package.
        command = [sys.executable, "-P", "-m", "rex.site.worker"]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
            due: dict[int, float] = {}
            while True:
                for job in jobs.unfinished():
                    if due.get(job.pk, 0) < time.monotonic() and jobs.is_abandoned(job):
                        send(job)
                        due[job.pk] = time.monotonic() + REMINDER
                guests.DOOR.follow()
                if stopping.wait(ROUND) or worker.poll() is not None:
                    break
            worker.kill()
