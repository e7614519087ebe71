"""A second port for a class's phones. It is open only while a class is, and has only its pages."""

import ipaddress
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.module_loading import import_string

from rex.limits import MAX_PHOTO_BYTES

if TYPE_CHECKING:
    from rex.site.serving.listener import Listener

MARK = "rex.guest"  # in a request's environment, where no client can put it
THREADS = 4
MAX_CONNECTIONS = 400  # A phone opens several.
FILES_TO_A_CONNECTION = 2  # its socket, and the file that a photo arrives in
GUESTS_SHARE_OF_FILES = 0.5  # of those that the process may open. The rest are the teacher's.
IDLE_TIMEOUT = 15  # seconds after which a silent phone makes room for another
PORT_FILE = "class-port"  # in the data folder, while a class is open


def guest_urls_middleware(
    view: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.META.get(MARK):
            request.urlconf = settings.GUEST_URLCONF
        return view(request)

    return middleware


class GuestPort:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._wanted: int | None = None
        self._listener: Listener | None = None

    def beside(self, port: int) -> None:
        """Allow it to open, on the next port if that is free."""
        self._wanted = port + 1

    def follow(self) -> None:
        """Open or close it, as the classes are."""
        with self._lock:
            if not self._wanted:
                return
            if import_string(settings.GUESTS_EXPECTED)():
                self._listener = self._listener or self._open(self._wanted)
            elif self._listener:
                self._shut()
                (settings.DATA_DIR / PORT_FILE).unlink(missing_ok=True)

    def close(self) -> None:
        """For good. An open class gets its port again at the next start."""
        with self._lock:
            self._wanted = None
            self._shut()

    def _shut(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None

    def addresses(self) -> list[str]:
        """The likeliest first: a home or school network."""
        import psutil

        if not (listener := self._listener):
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
        return [f"http://{own}:{listener.port}" for own in hosts]

    def _open(self, port: int) -> Listener:
        from django.core.wsgi import get_wsgi_application

        from rex.site.serving.listener import Listener, raise_file_limit

        site = get_wsgi_application()

        def application(environment: dict[str, Any], respond: Any) -> Iterable[bytes]:
            # A phone knows this machine by any of its names. No page here uses the name.
            return site(environment | {MARK: True, "HTTP_HOST": "localhost"}, respond)

        affordable = int(raise_file_limit() * GUESTS_SHARE_OF_FILES / FILES_TO_A_CONNECTION)
        return Listener(
            application,
            _bind(port),
            threads=THREADS,
            connection_limit=min(affordable, MAX_CONNECTIONS),
            channel_timeout=IDLE_TIMEOUT,
            cleanup_interval=1,
            max_request_body_size=2 * MAX_PHOTO_BYTES,
        )


def _bind(preferred: int) -> socket.socket:
    """The port that was open before a restart comes first, so that a class's link still works."""
    remembered = settings.DATA_DIR / PORT_FILE
    with suppress(OSError, ValueError):
        preferred = int(remembered.read_text())
    try:
        bound = socket.create_server((settings.GUEST_INTERFACE, preferred))
    except OSError, OverflowError:
        bound = socket.create_server((settings.GUEST_INTERFACE, 0))
    remembered.write_text(str(bound.getsockname()[1]))
    return bound


GUEST_PORT = GuestPort()
