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

PARAMETER = "token"
COOKIE_AGE = datetime.timedelta(days=365)  # It stops working sooner, when the token changes.


def has_accounts() -> bool:
    return bool(settings.URL) or User.objects.exists()


def with_token(address: str) -> str:
    """The address that lets a browser in."""
    if has_accounts():
        return address
    return f"{address}?{urlencode({PARAMETER: settings.ACCESS_TOKEN})}"


def bearer_of(request: HttpRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def is_presented(request: HttpRequest) -> bool:
    """Whether the request has the token, in its header or as its cookie."""
    if (bearer := bearer_of(request)) is not None:
        return constant_time_compare(bearer, settings.ACCESS_TOKEN)
    return constant_time_compare(request.COOKIES.get(_cookie_name(request), ""), _cookie_value())


def exchange_for_cookie(request: HttpRequest) -> HttpResponse | None:
    """Redirect an address with the right token to the same without it, so that none is cited."""
    offered = request.GET.get(PARAMETER, "").strip()
    if request.method != "GET" or not constant_time_compare(offered, settings.ACCESS_TOKEN):
        return None
    query = request.GET.copy()
    del query[PARAMETER]
    path = escape_leading_slashes(request.path)
    response = HttpResponseRedirect(f"{path}?{query.urlencode()}" if query else path)
    response.set_cookie(
        _cookie_name(request), _cookie_value(), COOKIE_AGE, httponly=True, samesite="Lax"
    )
    return response


def _cookie_name(request: HttpRequest) -> str:
    """Every port of a host shares its cookies, and each port may be another Rex."""
    return f"rex_access_{request.get_port()}"


def _cookie_value() -> str:
    """Not the token itself, which the user may have chosen and may use elsewhere."""
    return salted_hmac("access cookie", settings.ACCESS_TOKEN, algorithm="sha256").hexdigest()
