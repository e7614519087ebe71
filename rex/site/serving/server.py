"""The site on loopback, and the worker beside it."""

import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from rex.errors import InputError
from rex.limits import MAX_REQUEST_BYTES
from rex.site.background.heartbeats import BULK
from rex.site.background.supervisor import Supervisor
from rex.site.background.threads import repeat_in_background
from rex.site.serving import guests
from rex.site.serving.listener import Listener, raise_file_limit

HOST = "127.0.0.1"
USUAL_PORT = 8000
THREADS = 8  # A browser opens six connections.
GUEST_PORT_INTERVAL = 0.5  # seconds between looks at whether any class is open


def listen(port: int | None) -> socket.socket:
    """Take the given port, or else the first free one from USUAL_PORT."""
    for tried in range(USUAL_PORT, USUAL_PORT + 50) if port is None else [port]:
        try:
            return socket.create_server((HOST, tried))
        except (OSError, OverflowError) as error:
            cause = error
    raise InputError(f"Port {tried} cannot be used; choose another with --port. ({cause})")


def serve(bound: socket.socket, ready: Callable[[], object]) -> None:
    """Return after Ctrl-C or SIGTERM, with the workers stopped.

    The supervisor has the main thread, so that a fault which ends it ends the server too.
    """
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    raise_file_limit()
    stopping = threading.Event()
    supervisor = Supervisor({BULK})
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        cleanup.enter_context(supervisor)  # The worker loads while the views do.
        application = get_wsgi_application()
        get_resolver().check()  # loads the views now, and not during the first request
        site = Listener(
            application,
            bound,
            threads=THREADS,
            clear_untrusted_proxy_headers=False,  # The gate needs to see them.
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        cleanup.callback(site.close)
        if not settings.URL:
            guests.GUEST_PORT.beside(site.port)
            cleanup.callback(guests.GUEST_PORT.close)
            repeat_in_background(
                "The classes' port", guests.GUEST_PORT.follow, GUEST_PORT_INTERVAL, stopping
            )
        cleanup.callback(stopping.set)
        ready()
        supervisor.run(stopping)
