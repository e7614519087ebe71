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
DEFAULT_PORTS = range(8000, 8050)
THREADS = 8  # A browser opens six connections.
GUEST_PORT_INTERVAL = 0.5  # seconds between looks at whether any class is open


def listen(port: int | None) -> socket.socket:
    """Take the given port, or without one the first of `DEFAULT_PORTS` that is free."""
    candidates = DEFAULT_PORTS if port is None else [port]
    for candidate in candidates:
        try:
            return socket.create_server((HOST, candidate))
        except (OSError, OverflowError) as error:
            cause = error
    raise InputError(f"Port {candidate} cannot be used; choose another with --port. ({cause})")


def serve(server_socket: socket.socket, ready: Callable[[], object]) -> None:
    """Serve the site until Ctrl-C or SIGTERM, and return with the workers stopped.

    `ready` is called once requests are answered. The supervisor has the main thread, so that a
    fault which ends it ends the server too.
    """
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.default_int_handler)
    raise_file_limit()
    stopping = threading.Event()
    supervisor = Supervisor({BULK})
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        cleanup.enter_context(supervisor)  # The worker loads while the views do.
        application = get_wsgi_application()
        get_resolver().check()  # loads the views now, and not during the first request
        site = Listener(
            application,
            server_socket,
            threads=THREADS,
            clear_untrusted_proxy_headers=False,  # `IdentityMiddleware` needs to see them.
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        cleanup.callback(site.close)
        if not settings.URL:
            guests.GUEST_PORT.allow_next_to(site.port)
            cleanup.callback(guests.GUEST_PORT.close)
            repeat_in_background(
                "The classes' port", guests.GUEST_PORT.follow, GUEST_PORT_INTERVAL, stopping
            )
        cleanup.callback(stopping.set)
        ready()
        supervisor.run(stopping)
