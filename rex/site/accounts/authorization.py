"""Every request passes here. An address without a rule is refused."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseForbidden, JsonResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject

from rex.limits import MAX_PHOTO_BYTES, MAX_REQUEST_BYTES
from rex.site.accounts import access_token
from rex.site.accounts.access import Level, current_user, parse_id, reachable
from rex.site.accounts.tokens import holder_of
from rex.site.discovery import app_modules

RATE, BURST = 100, 2000  # requests to a second from one person to one process, and at once
MAX_REMEMBERED = 50_000
MAX_SENT = (2 * MAX_PHOTO_BYTES, MAX_REQUEST_BYTES)  # before and after logging in


@dataclass(frozen=True)
class Rule:
    """With a model, the address's `pk` is one of its rows. Without one, the view itself narrows."""

    model: Any = None
    get: Level = Level.VIEW
    change: Level = Level.EDIT
    delete: Level | None = None
    anonymous: str = "GET HEAD"  # the methods that need no login
    needs_token: bool = True  # where there are no accounts

    def level(self, method: str) -> Level:
        if method in ("GET", "HEAD", "OPTIONS"):
            return self.get
        return (method == "DELETE" and self.delete) or self.change


@cache
def all_rules() -> dict[str | None, Rule]:
    """By the name of an address. Each app's `permissions.RULES` lists the names under each rule."""
    return {
        name: rule
        for module in app_modules("permissions")
        for rule, names in module.RULES
        for name in names.split()
    }


def client_of(request: HttpRequest) -> str:
    """Behind HTTPS there is a proxy, and the last address that it names is its client's."""
    forwarded = (
        request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    )
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


class AuthorizationMiddleware:
    def __init__(self, view: Callable[[HttpRequest], HttpResponse]) -> None:
        self.view, self.due = view, dict[object, float]()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        person: Any = None
        if access_token.has_accounts():
            if (token := access_token.bearer_of(request)) is not None:
                if not (holder := holder_of(token)):
                    return _unknown("That token is wrong, or has been revoked.")
                request.user = holder
            person = request.user
            length = request.headers.get("Content-Length", "")
            if length.isdecimal() and float(length) > (most := MAX_SENT[bool(person.pk)]):
                return JsonResponse({"detail": f"Send at most {most >> 20:,} MiB."}, status=413)
            if wait := self._wait_of(person.pk or client_of(request)):
                return JsonResponse(
                    {"detail": "Too many requests."}, status=429, headers={"Retry-After": wait}
                )
        elif request.headers.keys() & {"X-Forwarded-For", "Forwarded"}:
            return HttpResponseForbidden("Rex has no accounts, so it refuses a proxy. Set REX_URL.")
        elif admission := access_token.exchange_for_cookie(request):
            return admission
        vars(request).update(person=person, may_edit=True)  # for the templates
        token_of_context = current_user.set(person)
        try:
            return self.view(request)
        finally:
            current_user.reset(token_of_context)

    def process_view(
        self, request: HttpRequest, view: Any, _: Any, place: Any
    ) -> HttpResponse | None:
        method = str(request.method)
        name = request.resolver_match.url_name if request.resolver_match else None
        if not (rule := all_rules().get(name)):
            raise Http404
        if (person := current_user.get()) is None:
            if rule.needs_token and not access_token.is_presented(request):
                return _locked(request)
            return None

        def within(level: Level) -> bool:
            pk = parse_id(str(place.get("pk")))
            return not rule.model or reachable(rule.model.objects.filter(pk=pk), level).exists()

        if (person.pk or method in rule.anonymous.split()) and within(rule.level(method)):
            vars(request)["may_edit"] = SimpleLazyObject(lambda: within(Level.EDIT))
            return None
        if not person.pk:
            if request.path.startswith("/api/"):
                return _unknown("Log in, or send a token.")
            return redirect_to_login(request.get_full_path())
        if within(Level.VIEW):
            refusal = "You may look at this, but not change it. Ask its owner"
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": f"{refusal}."}, status=403)
            return render(request, "site/accounts/form.html", {"title": refusal}, status=403)
        raise Http404

    def _wait_of(self, who: object) -> int:
        now = time.monotonic()
        if len(self.due) > MAX_REMEMBERED:
            self.due.clear()
        due = max(self.due.get(who, now), now) + 1 / RATE
        if due - now > BURST / RATE:
            return math.ceil(due - now - BURST / RATE)
        self.due[who] = due
        return 0


def _locked(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return _unknown(
            "Open the address that `rex serve` printed when it last started. A program sends the "
            "token in it as `Authorization: Bearer TOKEN`."
        )
    context = {"refused": access_token.PARAMETER in request.GET}
    return render(request, "site/accounts/locked.html", context, status=401)


def _unknown(detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
