"""Find out who sends a request: a person with a session or an API token, or a visitor."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseForbidden, JsonResponse

from rex.site.accounts import access_token
from rex.site.accounts.access import current_user
from rex.site.accounts.tokens import user_with_token

PROXY_HEADERS = {"X-Forwarded-For", "Forwarded"}


class SiteRequest(HttpRequest):
    """The type of a request that has passed `IdentityMiddleware`. Templates read both fields."""

    person: Any  # a user, Django's anonymous user, or None where there are no accounts
    may_edit: Any  # whether the person may change the row that the address names


class IdentityMiddleware:
    """Set `request.person` and `current_user`, after Django's own authentication middleware."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: SiteRequest) -> HttpResponse:
        if access_token.has_accounts():
            if (token := access_token.bearer_token(request)) is not None:
                if not (user := user_with_token(token)):
                    return unauthorized("That token is wrong, or has been revoked.")
                request.user = user
            request.person = request.user
        else:
            if request.headers.keys() & PROXY_HEADERS:
                return HttpResponseForbidden(
                    "Rex has no accounts, so it refuses a proxy. Set REX_URL."
                )
            if redirect := access_token.exchange_for_cookie(request):
                return redirect
            request.person = None
        request.may_edit = True  # until `AuthorizationMiddleware` knows the address's rule

        previous_user = current_user.set(request.person)
        try:
            return self.get_response(request)
        finally:
            current_user.reset(previous_user)


def unauthorized(detail: str) -> HttpResponse:
    """Return the API's response to a request that lacks valid credentials."""
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
