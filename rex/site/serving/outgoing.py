"""Requests that Rex makes for a user. In a shared installation they stay off its own network."""

import ipaddress
import socket
from typing import Any

import urllib3
from django.conf import settings
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import NewConnectionError

from rex.errors import InputError


def is_allowed(host: str, address: str) -> bool:
    if (listed := settings.PRIVATE_ADDRESSES) is None or host.lower() in listed:
        return True
    own = ipaddress.ip_address(address)
    if isinstance(own, ipaddress.IPv6Address):  # It may carry an IPv4 address within it.
        translated = own in ipaddress.ip_network("64:ff9b::/96") and ipaddress.IPv4Address(
            own.packed[-4:]
        )
        own = own.ipv4_mapped or own.sixtofour or translated or own
    networks = (ipaddress.ip_network(one, False) for one in listed if "/" in one)
    return (
        (own.is_global and not own.is_multicast)
        or str(own) in listed
        or any(own in one for one in networks)
    )


class _Guarded(HTTPConnection):
    """Every connection passes here, redirects too, and goes to the address that was checked."""

    def _new_conn(self) -> socket.socket:
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
            addresses = [str(own[4][0]) for own in found]
            if not all(is_allowed(self.host, own) for own in addresses):
                raise InputError(
                    f"{self.host} is a private address, which only an administrator can allow"
                )
            for address in addresses:
                try:
                    return socket.create_connection((address, self.port), self.timeout)
                except OSError as error:
                    fault = error
            raise fault
        except OSError as error:
            raise NewConnectionError(self, str(error)) from error


class _GuardedTLS(_Guarded, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Guarded


class _PoolTLS(urllib3.HTTPSConnectionPool):
    ConnectionCls = _GuardedTLS


def guarded_pool(**options: Any) -> urllib3.PoolManager:
    pool = urllib3.PoolManager(**options)
    pool.pool_classes_by_scheme = {"http": _Pool, "https": _PoolTLS}
    return pool
