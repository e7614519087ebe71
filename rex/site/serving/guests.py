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

from rex.limits import MAX_PHOTO_REQUEST_BYTES

if TYPE_CHECKING:
    from rex.site.serving.listener import Listener

GUEST_KEY = "rex.guest"  # in a request's environment, where no client can put it
THREADS = 4
MAX_CONNECTIONS = 400  # A phone opens several.
FILES_PER_CONNECTION = 2  # its socket, and the file that a photo arrives in
GUESTS_SHARE_OF_FILES = 0.5  # of those that the process may open. The rest are the teacher's.
IDLE_TIMEOUT = 15  # seconds after which a silent phone makes room for another
PORT_FILE = "class-port"  # in the data folder, while a class is open
UNLIKELY_NETWORKS = ("172.", "169.254.")  # usually a container's network, and link-local addresses


def guest_urls_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Give a request that came through the guests' port only the addresses of classes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.META.get(GUEST_KEY):
            request.urlconf = settings.GUEST_URLCONF
        return get_response(request)

    return middleware


class GuestPort:
    """Opens and closes the listener for guests. Any thread may call its methods."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._preferred_port: int | None = None
        self._listener: Listener | None = None

    def allow_next_to(self, port: int) -> None:
        """Allow the port to open, on the number after the site's `port` if that is free."""
        self._preferred_port = port + 1

    def follow(self) -> None:
        """Open the port if any class is open, and close it if none is."""
        with self._lock:
            if not self._preferred_port:
                return
            is_any_class_open = import_string(settings.GUESTS_EXPECTED)
            if is_any_class_open():
                self._listener = self._listener or self._open(self._preferred_port)
            elif self._listener:
                self._close_listener()
                (settings.DATA_DIR / PORT_FILE).unlink(missing_ok=True)

    def close(self) -> None:
        """Close the port for good. An open class gets it again at the next start."""
        with self._lock:
            self._preferred_port = None
            self._close_listener()

    def _close_listener(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None

    def addresses(self) -> list[str]:
        """Return the URLs of the open port, the likeliest first: a home or school network."""
        listener = self._listener
        if listener is None:
            return []
        hosts = _ipv4_addresses()
        if settings.GUEST_INTERFACE != "0.0.0.0":
            hosts = [host for host in hosts if host == settings.GUEST_INTERFACE]
        return [f"http://{host}:{listener.port}" for host in sorted(hosts, key=_unlikeliness)]

    def _open(self, port: int) -> Listener:
        from django.core.wsgi import get_wsgi_application

        from rex.site.serving.listener import Listener, raise_file_limit

        site = get_wsgi_application()

        def application(environment: dict[str, Any], start_response: Any) -> Iterable[bytes]:
            # A phone knows this machine by any of its names. No page here uses the name.
            return site(environment | {GUEST_KEY: True, "HTTP_HOST": "localhost"}, start_response)

        files_for_guests = raise_file_limit() * GUESTS_SHARE_OF_FILES
        affordable_connections = int(files_for_guests / FILES_PER_CONNECTION)
        return Listener(
            application,
            _bind(port),
            threads=THREADS,
            connection_limit=min(affordable_connections, MAX_CONNECTIONS),
            channel_timeout=IDLE_TIMEOUT,
            cleanup_interval=1,
            max_request_body_size=MAX_PHOTO_REQUEST_BYTES,
        )


def _ipv4_addresses() -> list[str]:
    """Return this machine's addresses on the network interfaces that are up."""
    import psutil

    active_interfaces = {name for name, status in psutil.net_if_stats().items() if status.isup}
    hosts: list[str] = []
    for interface, addresses in psutil.net_if_addrs().items():
        if interface in active_interfaces:
            hosts += [entry.address for entry in addresses if entry.family == socket.AF_INET]
    return hosts


def _unlikeliness(host: str) -> tuple[bool, bool]:
    """Sort last the addresses that a phone is least likely to reach."""
    return ipaddress.ip_address(host).is_loopback, host.startswith(UNLIKELY_NETWORKS)


def _bind(preferred_port: int) -> socket.socket:
    """Take the preferred port, or else any that is free.

    The port that was open before a restart takes precedence, so that a class's link still works.
    """
    port_file = settings.DATA_DIR / PORT_FILE
    with suppress(OSError, ValueError):
        preferred_port = int(port_file.read_text())
    try:
        server_socket = socket.create_server((settings.GUEST_INTERFACE, preferred_port))
    except OSError, OverflowError:
        server_socket = socket.create_server((settings.GUEST_INTERFACE, 0))
    port_file.write_text(str(server_socket.getsockname()[1]))
    return server_socket


GUEST_PORT = GuestPort()
