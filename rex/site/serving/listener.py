"""A WSGI application on one socket, served by waitress in threads of its own."""

import socket
import sys
import threading
from contextlib import suppress
from typing import Any

import waitress

from rex.site.background.threads import repeat

POLL_TIMEOUT = 0.2  # seconds between looks at whether to close
WANTED_OPEN_FILES = 4096  # macOS starts a process with 256, and lets it raise that to 10,240.


class Listener:
    def __init__(self, application: Any, server_socket: socket.socket, **options: Any) -> None:
        """Start serving at once. The `options` are passed to waitress."""
        self.port: int = server_socket.getsockname()[1]
        self._channels: dict[int, Any] = {}
        self._server = waitress.create_server(
            application, self._channels, sockets=[server_socket], **options
        )
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Return when the port is free. Requests that are under way get a few seconds."""
        self._closing.set()
        self._thread.join()

    def _serve(self) -> None:
        repeat(f"Serving port {self.port}", self._poll, 0, self._closing)
        self._server.task_dispatcher.shutdown()
        self._server.asyncore.close_all(self._channels)

    def _poll(self) -> None:
        # Unlike select, poll takes file descriptors above 1,023.
        self._server.asyncore.loop(POLL_TIMEOUT, use_poll=True, map=self._channels, count=1)


def raise_file_limit() -> int:
    """Allow this process as many open files as it wants or may have, and say how many that is."""
    if sys.platform == "win32":
        return WANTED_OPEN_FILES  # Sockets do not count as files there.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= WANTED_OPEN_FILES:
        return WANTED_OPEN_FILES
    allowed = WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_OPEN_FILES)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
