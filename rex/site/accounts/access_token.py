"""The token that stands in for a login where there are no accounts.

Every user of a computer can reach its loopback port. So, as Jupyter does, `rex serve` prints an
address that carries a token, and the browser that opens it keeps the token as a cookie.
"""

import datetime

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import escape_leading_slashes, urlencode

QUERY_PARAMETER = "token"
COOKIE_AGE = datetime.timedelta(days=365)  # It stops working sooner, when the token changes.


def has_accounts() -> bool:
    """Return whether people log in: the site has a public address, or somebody has an account."""
    return bool(settings.URL) or User.objects.exists()


def with_token(address: str) -> str:
    """Return the address that lets a browser in. Without accounts, it carries the token."""
    if has_accounts():
        return address
    return f"{address}?{urlencode({QUERY_PARAMETER: settings.ACCESS_TOKEN})}"


def bearer_token(request: HttpRequest) -> str | None:
    """Return the token in the `Authorization` header, or None if the scheme is not Bearer."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def is_presented(request: HttpRequest) -> bool:
    """Return whether the request has the access token, in its header or as its cookie."""
    if (bearer := bearer_token(request)) is not None:
        return constant_time_compare(bearer, settings.ACCESS_TOKEN)
    return constant_time_compare(request.COOKIES.get(_cookie_name(request), ""), _cookie_value())


def exchange_for_cookie(request: HttpRequest) -> HttpResponse | None:
    """If the address has the right token, set the cookie and redirect to the address without it.

    That keeps the token out of the addresses that people copy and cite.
    """
    offered = request.GET.get(QUERY_PARAMETER, "").strip()
    if request.method != "GET" or not constant_time_compare(offered, settings.ACCESS_TOKEN):
        return None
    query = request.GET.copy()
    del query[QUERY_PARAMETER]
    path = escape_leading_slashes(request.path)
    response = HttpResponseRedirect(f"{path}?{query.urlencode()}" if query else path)
    response.set_cookie(
        _cookie_name(request), _cookie_value(), COOKIE_AGE, httponly=True, samesite="Lax"
    )
    return response


def _cookie_name(request: HttpRequest) -> str:
    """Name the cookie after the port: a host's ports share cookies, and each may be another Rex."""
    return f"rex_access_{request.get_port()}"


def _cookie_value() -> str:
    """Derive a value from the token, which the user may have chosen and may use elsewhere."""
    return salted_hmac("access cookie", settings.ACCESS_TOKEN, algorithm="sha256").hexdigest()
