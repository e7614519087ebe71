"""Apply each address's rule of access to the person who asks. One without a rule is refused."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject

from rex.site.accounts import access_token
from rex.site.accounts.access import Level, parse_id, reachable
from rex.site.accounts.authentication import SiteRequest, unauthorized
from rex.site.discovery import app_modules
from rex.site.serving.request_kinds import SAFE_METHODS, is_api_request


@dataclass(frozen=True)
class Rule:
    """The level of access that an address needs, for each kind of request.

    With a `model`, the `pk` in the address names one of its rows, and the level applies to that
    row. Without one, the view itself must keep to the rows that are in reach.
    """

    model: Any = None
    get: Level = Level.VIEW
    change: Level = Level.EDIT
    delete: Level | None = None  # the same as `change` by default
    anonymous: str = "GET HEAD"  # the methods that need no login
    needs_token: bool = True  # whether it needs the access token, where there are no accounts

    def required_level(self, method: str) -> Level:
        if method in SAFE_METHODS:
            return self.get
        if method == "DELETE" and self.delete:
            return self.delete
        return self.change

    def grants(self, level: Level, row_id: int) -> bool:
        """Return whether the current user has that level of access to the row."""
        if not self.model:
            return True
        return reachable(self.model.objects.filter(pk=row_id), level).exists()


@cache
def all_rules() -> dict[str | None, Rule]:
    """Return the rules by URL name. Each app's `permissions.RULES` lists the names of each rule."""
    return {
        url_name: rule
        for module in app_modules("permissions")
        for rule, url_names in module.RULES
        for url_name in url_names.split()
    }


class AuthorizationMiddleware:
    """Let a request through to its view only if the rule of its address allows that."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(
        self, request: SiteRequest, view: Any, view_args: Any, view_kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        url_name = request.resolver_match.url_name if request.resolver_match else None
        if not (rule := all_rules().get(url_name)):
            raise Http404
        if request.person is None:
            if rule.needs_token and not access_token.is_presented(request):
                return _ask_for_access_token(request)
            return None

        method = str(request.method)
        row_id = parse_id(str(view_kwargs.get("pk")))
        is_logged_in = bool(request.person.pk)
        may_use_method = is_logged_in or method in rule.anonymous.split()
        if may_use_method and rule.grants(rule.required_level(method), row_id):
            # Lazy, so that only a page which asks pays for the query.
            request.may_edit = SimpleLazyObject(lambda: rule.grants(Level.EDIT, row_id))
            return None
        if not is_logged_in:
            return _ask_for_login(request)
        if rule.grants(Level.VIEW, row_id):
            return _refuse_change(request)
        raise Http404  # An outsider does not learn that the row exists.


def _ask_for_access_token(request: HttpRequest) -> HttpResponse:
    if is_api_request(request):
        return unauthorized(
            "Open the address that `rex serve` printed when it last started. A program sends the "
            "token in it as `Authorization: Bearer TOKEN`."
        )
    context = {"refused": access_token.QUERY_PARAMETER in request.GET}
    return render(request, "site/accounts/locked.html", context, status=401)


def _ask_for_login(request: HttpRequest) -> HttpResponse:
    if is_api_request(request):
        return unauthorized("Log in, or send a token.")
    return redirect_to_login(request.get_full_path())


def _refuse_change(request: HttpRequest) -> HttpResponse:
    refusal = "You may look at this, but not change it. Ask its owner"
    if is_api_request(request):
        return JsonResponse({"detail": f"{refusal}."}, status=403)
    return render(request, "site/accounts/form.html", {"title": refusal}, status=403)
