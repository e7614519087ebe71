"""Limit the size and the rate of requests, in an installation that has accounts.

Django REST framework's throttles would not do. They run only in its own views, so they would leave
out pages and tiles. They take one count for one period, with no allowance for a burst. And they
read and rewrite a cached list of all the period's timestamps on each request, where one number to
a sender is enough.
"""

import math
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from rex.limits import MAX_PHOTO_REQUEST_BYTES, MAX_REQUEST_BYTES
from rex.site.accounts.authentication import SiteRequest

REQUESTS_PER_SECOND = 100  # sustained, from one sender to one process
MAX_BURST = 2000  # requests that one sender may make at once
MAX_SENDERS = 50_000  # Beyond this all are forgotten, so that memory stays bounded.


def client_address(request: HttpRequest) -> str:
    """Return the IP address of the client.

    Behind HTTPS there is a proxy, and the last address that it forwards is its client's.
    """
    if settings.SECURE_PROXY_SSL_HEADER:
        forwarded = request.headers.get("X-Forwarded-For", "")
        if address := forwarded.rpartition(",")[2].strip():
            return address
    return request.META.get("REMOTE_ADDR", "")


class RateLimiter:
    """A leaky bucket for each sender, kept as the time at which it will have drained."""

    def __init__(self) -> None:
        self.drained_at: dict[object, float] = {}  # by sender, on the monotonic clock

    def seconds_to_wait(self, sender: object) -> int:
        """Count a request and return 0, or return how long the sender must wait to repeat it."""
        now = time.monotonic()
        if len(self.drained_at) > MAX_SENDERS:
            self.drained_at.clear()
        drained_at = max(self.drained_at.get(sender, now), now) + 1 / REQUESTS_PER_SECOND
        overflow_seconds = drained_at - now - MAX_BURST / REQUESTS_PER_SECOND
        if overflow_seconds > 0:
            return math.ceil(overflow_seconds)
        self.drained_at[sender] = drained_at
        return 0


class ThrottlingMiddleware:
    """Refuse a request that is too large or comes too soon, before its body is read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.rate_limiter = RateLimiter()

    def __call__(self, request: SiteRequest) -> HttpResponse:
        if request.person is None:
            return self.get_response(request)

        user_id = request.person.pk  # None for a visitor who has not logged in
        max_bytes = MAX_REQUEST_BYTES if user_id else MAX_PHOTO_REQUEST_BYTES
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > max_bytes:  # `int` raises on very many digits.
            return JsonResponse({"detail": f"Send at most {max_bytes >> 20:,} MiB."}, status=413)

        if seconds := self.rate_limiter.seconds_to_wait(user_id or client_address(request)):
            return JsonResponse(
                {"detail": "Too many requests."}, status=429, headers={"Retry-After": seconds}
            )
        return self.get_response(request)
