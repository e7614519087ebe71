"""Logging in, accepting an invitation, one's own account, and sharing."""

import datetime
from collections.abc import Callable
from typing import Any

from django.contrib.auth import get_user, login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from rex.limits import MAX_NAME_LENGTH
from rex.site.accounts import tokens
from rex.site.accounts.access import parse_id
from rex.site.accounts.authorization import client_of
from rex.site.models import Attempt, Shared
from rex.texts import storable

PAUSE = datetime.timedelta(minutes=15)
TO_A_NAME, FROM_AN_ADDRESS = 10, 100  # wrong passwords within that time

# Is told what is shared, who changed that, for whom, and their new level.
type OnChange = Callable[[Any, str, str, str], None]


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """In any letter case. No two accounts differ in that alone."""
        typed = self.cleaned_data["username"]
        names = User.objects.filter(username__iexact=typed).values_list("username", flat=True)
        # As attempts are counted: PostgreSQL takes more spellings for the same.
        return next((own for own in names if own.casefold() == typed.casefold()), typed)


class Login(LoginView):
    form_class = LoginForm
    template_name = "site/accounts/form.html"
    extra_context = {"title": "Log in"}  # noqa: RUF012

    def post(self, request: HttpRequest, *arguments: Any, **place: Any) -> HttpResponse:
        """The attempt is counted before it is tried, so that many at once gain nothing."""
        Attempt.objects.filter(at__lt=timezone.now() - PAUSE).delete()
        typed = self.get_form().fields["username"].to_python(request.POST.get("username", ""))
        name, client = ascii(str(typed).casefold()[:150]), client_of(request)
        own = Attempt.objects.create(name=name, client=client)
        if (
            Attempt.objects.filter(name=name).count() > TO_A_NAME
            or Attempt.objects.filter(client=client).count() > FROM_AN_ADDRESS
        ):
            own.delete()
            return render(
                request,
                self.template_name,
                {"title": "Too many wrong passwords. Wait 15 minutes"},
                status=429,
            )
        response = super().post(request, *arguments, **place)
        if response.status_code == 302:
            Attempt.objects.filter(name=name).delete()
        return response


def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if tokens.invitations(secret).exists():
        if not form.is_valid():
            return render(
                request, "site/accounts/form.html", {"title": "Make your account", "form": form}
            )
        if tokens.accept(secret, user := form.save(commit=False)):
            login(request, user)
            return redirect("home")
    return render(
        request,
        "site/accounts/form.html",
        {"title": "This invitation is used, or too old"},
        status=404,
    )


def account(request: HttpRequest) -> HttpResponse:
    """Not by a token: one that has leaked could make others, and outlive its revoking."""
    if not isinstance(user := request.user, User) or get_user(request) != user:
        raise Http404
    changing = request.POST.get("action") == "password"
    form = PasswordChangeForm(user, request.POST if changing else None)
    context: dict[str, Any] = {"form": form, "shown": _acted(user, request.POST.dict())}
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        context["shown"] = "Your password is changed."
    if user.is_superuser:
        context["others"] = User.objects.exclude(pk=user.pk).order_by("username")
        context["invitations"] = tokens.open_invitations()
    return render(request, "site/accounts/account.html", context)


def _acted(user: User, given: dict[str, Any]) -> str:
    """Do what a button of that page asks, and say what came of it."""
    action, pk = given.get("action"), parse_id(given.get("id", ""))
    if action == "token":
        name = storable(given.get("name", ""))[:MAX_NAME_LENGTH]
        if user.tokens.filter(name=name).exists():
            return f"You have a token for {name} already. Revoke it, or choose another name."
        return f"Copy this token now; it is not shown again: {tokens.new_token(user, name)}"
    if action == "revoke":
        user.tokens.filter(pk=pk).delete()
    elif user.is_superuser and action == "invite":
        link = tokens.invite("administrator" in given)
        return f"This link makes one account, within a week: {link}"
    elif user.is_superuser and action == "uninvite":
        tokens.open_invitations().filter(pk=pk).delete()
    elif user.is_superuser and action in ("close", "reopen"):
        User.objects.filter(pk=pk).exclude(pk=user.pk).update(is_active=action == "reopen")
    return ""


def share(
    request: HttpRequest, pk: int, model: Any, on_change: OnChange | None = None
) -> HttpResponse:
    shared, given, problem = get_object_or_404(model, pk=pk), request.POST, ""
    if "name" in given:
        name = storable(given["name"]).strip()
        if user := User.objects.filter(username__iexact=name).exclude(pk=shared.owner_id).first():
            _set_level(request, shared, user, given.get("level", ""), on_change)
        else:
            problem = f"Nobody else has the name {name}. An administrator can invite them."
    elif "public" in given and hasattr(model, "public"):
        shared.public = given["public"] == "yes"
        shared.save(update_fields=["public"])
    context = {"shared": shared, "problem": problem, "may_be_public": hasattr(model, "public")}
    return render(request, "site/accounts/share.html", context)


def leave(
    request: HttpRequest, pk: int, model: Any, on_change: OnChange | None = None
) -> HttpResponse:
    """Anyone may share with anyone, so each can be rid of what they were given."""
    shared = get_object_or_404(model, pk=pk)
    if not shared.is_shared_with(request.user):
        return redirect(shared)
    if request.method == "POST":
        _set_level(request, shared, request.user, "", on_change)
        return redirect("home")
    return render(request, "site/accounts/leave.html", {"shared": shared})


@transaction.atomic
def _set_level(
    request: HttpRequest, shared: Shared, user: Any, level: str, on_change: OnChange | None
) -> None:
    if on_change:
        on_change(shared, request.user.get_username(), user.username, level)
    shared.share(user, level)
