"""A second port for a class's phones. It is open only while a class is, and has only its pages."""

import ipaddress
import socket
import threading
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.module_loading import import_string

from rex.limits import MOST_PHOTO_BYTES

MARK = "rex.guest"  # in a request's environment, where no client can put it
THREADS = 4
CONNECTIONS = 400  # A phone opens several.


def own_addresses(
    view: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.META.get(MARK):
            request.urlconf = settings.GUEST_URLCONF
        return view(request)

    return middleware


class Door:
    def __init__(self) -> None:
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._wanted: int | None = None
        self.port: int | None = None

    def beside(self, port: int) -> None:
        """Allow it to open, on the next port if that is free."""
        self._wanted = port + 1

    def follow(self) -> None:
        """Open or close it, as the classes are."""
        with self._lock:
            if not (self._wanted and import_string(settings.GUESTS_EXPECTED)()):
                self.close()
            elif not self.port:
                self._open(self._wanted)

    def close(self) -> None:
        self._closing.set()
        self.port = None

    def addresses(self) -> list[str]:
        """The likeliest first: a home or school network."""
        import psutil

        if not self.port:
            return []
        up = {name for name, own in psutil.net_if_stats().items() if own.isup}
        cards = (own for name, own in psutil.net_if_addrs().items() if name in up)
        hosts = [one.address for own in cards for one in own if one.family == socket.AF_INET]
        hosts = [own for own in hosts if settings.GUEST_INTERFACE in ("0.0.0.0", own)]
        hosts.sort(
            key=lambda own: (
                ipaddress.ip_address(own).is_loopback,
                own.startswith(("172.", "169.254.")),
            )
        )
        return [f"http://{own}:{self.port}" for own in hosts]

    def _open(self, port: int) -> None:
        import waitress
        from django.core.wsgi import get_wsgi_application

        site, channels = get_wsgi_application(), dict[int, Any]()

        def application(environment: dict[str, Any], respond: Any) -> Iterable[bytes]:
            # A phone knows this machine by any of its names. No page here uses the name.
            return site(environment | {MARK: True, "HTTP_HOST": "localhost"}, respond)

        try:
            listener = socket.create_server((settings.GUEST_INTERFACE, port))
        except OSError, OverflowError:
            listener = socket.create_server((settings.GUEST_INTERFACE, 0))
        server = waitress.create_server(
            application,
            channels,
            sockets=[listener],
            threads=THREADS,
            connection_limit=CONNECTIONS,
            max_request_body_size=2 * MOST_PHOTO_BYTES,
        )
        self.port, self._closing = listener.getsockname()[1], (closing := threading.Event())

        def serve() -> None:
            while not closing.is_set():
                server.asyncore.loop(0.2, map=channels, count=1)
            server.task_dispatcher.shutdown()
            server.asyncore.close_all(channels)

        threading.Thread(target=serve, daemon=True).start()


DOOR = Door()
