"""Requests that Rex makes for a user. In a shared installation they stay off its own network."""

import ipaddress
import socket
from typing import Any

import urllib3
from django.conf import settings
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import NewConnectionError

from rex.errors import InputError

NAT64_NETWORK = ipaddress.ip_network("64:ff9b::/96")  # The last four bytes are an IPv4 address.

type IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address


def is_allowed(host: str, address: str) -> bool:
    """Return whether Rex may connect to an IP address that a host name resolves to.

    A public address is allowed. A private one needs its host name, itself or its network to be
    in `settings.PRIVATE_ADDRESSES`, which is None where everything is allowed.
    """
    allowlist = settings.PRIVATE_ADDRESSES
    if allowlist is None or host.lower() in allowlist:
        return True
    destination = _unwrap_ipv4(ipaddress.ip_address(address))
    is_public = destination.is_global and not destination.is_multicast
    if is_public or str(destination) in allowlist:
        return True
    networks = (ipaddress.ip_network(entry, strict=False) for entry in allowlist if "/" in entry)
    return any(destination in network for network in networks)


def _unwrap_ipv4(address: IPAddress) -> IPAddress:
    """Return the IPv4 address that an IPv6 address carries within it, or else the same address."""
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in NAT64_NETWORK:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


class _GuardedHTTPConnection(HTTPConnection):
    """Every connection passes here, redirects too, and goes to the address that was checked."""

    def _new_conn(self) -> socket.socket:
        try:
            resolved = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
            addresses = [str(socket_address[0]) for *_, socket_address in resolved]
            if not all(is_allowed(self.host, address) for address in addresses):
                raise InputError(
                    f"{self.host} is a private address, which only an administrator can allow"
                )
            for address in addresses:
                try:
                    return socket.create_connection((address, self.port), self.timeout)
                except OSError as error:
                    last_error = error
            raise last_error
        except OSError as error:
            raise NewConnectionError(self, str(error)) from error


class _GuardedHTTPSConnection(_GuardedHTTPConnection, HTTPSConnection):
    pass


class _GuardedHTTPPool(urllib3.HTTPConnectionPool):
    ConnectionCls = _GuardedHTTPConnection


class _GuardedHTTPSPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _GuardedHTTPSConnection


def guarded_pool(**options: Any) -> urllib3.PoolManager:
    """Return a urllib3 pool manager that connects only to allowed addresses."""
    pool = urllib3.PoolManager(**options)
    pool.pool_classes_by_scheme = {"http": _GuardedHTTPPool, "https": _GuardedHTTPSPool}
    return pool
