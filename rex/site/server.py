"""The site on loopback, and the worker beside it."""

import signal
import socket
import threading
from collections.abc import Callable

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from rex.errors import InputError
from rex.limits import MOST_REQUEST_BYTES
from rex.site import guests
from rex.site.supervisor import supervise

HOST = "127.0.0.1"
USUAL_PORT = 8000
THREADS = 8  # A browser opens six connections.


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
    supervisor = threading.Thread(target=supervise, args=[stopping, guests.DOOR.follow, False])
    supervisor.start()
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            clear_untrusted_proxy_headers=False,  # The gate needs to see them.
            max_request_body_size=MOST_REQUEST_BYTES,
        )
        get_resolver().check()  # loads the views now, and not during the first request
        if not settings.URL:
            guests.DOOR.beside(listener.getsockname()[1])
        ready()
        server.run()
    finally:
        stopping.set()
        supervisor.join()
        guests.DOOR.close()
