"""The kinds of request that the middleware tells apart."""

from django.http import HttpRequest

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")  # They change nothing.


def is_api_request(request: HttpRequest) -> bool:
    """Return whether it is a call to the API, which is answered in JSON even when refused."""
    return request.path.startswith("/api/")
