"""The pages of an account: logging in, accepting an invitation, and one's own settings."""

from typing import Any

from django.contrib.auth import get_user, login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rex.limits import MAX_NAME_LENGTH
from rex.site.accounts import lockout, tokens
from rex.site.accounts.access import parse_id
from rex.site.accounts.throttling import client_address
from rex.texts import storable

FORM_TEMPLATE = "site/accounts/form.html"


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Accept a name in any letter case. No two accounts differ in that alone."""
        typed = self.cleaned_data["username"]
        candidates = User.objects.filter(username__iexact=typed).values_list("username", flat=True)
        for username in candidates:
            # PostgreSQL matches more spellings than `casefold`, by which failures are counted.
            if username.casefold() == typed.casefold():
                return username
        return typed


class Login(LoginView):
    """Django's login page, with a lock-out after too many wrong passwords."""

    form_class = LoginForm
    template_name = FORM_TEMPLATE
    extra_context = {"title": "Log in"}  # noqa: RUF012

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        username_field = self.get_form().fields["username"]
        username = str(username_field.to_python(request.POST.get("username", "")))
        if not lockout.admit_attempt(username, client_address(request)):
            context = {"title": "Too many wrong passwords. Wait 15 minutes"}
            return render(request, FORM_TEMPLATE, context, status=429)
        response = super().post(request, *args, **kwargs)
        if response.status_code == 302:  # Only a successful login redirects.
            lockout.forget_failures(username)
        return response


def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Let an invited person make their account, and log them in."""
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if tokens.invitations_with(secret).exists():
        if not form.is_valid():
            return render(request, FORM_TEMPLATE, {"title": "Make your account", "form": form})
        user = form.save(commit=False)
        if tokens.accept(secret, user):
            login(request, user)
            return redirect("home")
    context = {"title": "This invitation is used, or too old"}
    return render(request, FORM_TEMPLATE, context, status=404)


def account(request: HttpRequest) -> HttpResponse:
    """Show and change one's password and tokens, and for an administrator the other accounts.

    It needs a session, not an API token: a token that has leaked could otherwise make more tokens,
    and so outlive being revoked.
    """
    user = request.user
    if not isinstance(user, User) or get_user(request) != user:
        raise Http404
    is_changing_password = request.POST.get("action") == "password"
    form = PasswordChangeForm(user, request.POST if is_changing_password else None)
    context: dict[str, Any] = {"form": form, "shown": _perform_action(user, request.POST.dict())}
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        context["shown"] = "Your password is changed."
    if user.is_superuser:
        context["others"] = User.objects.exclude(pk=user.pk).order_by("username")
        context["invitations"] = tokens.open_invitations()
    return render(request, "site/accounts/account.html", context)


def _perform_action(user: User, fields: dict[str, Any]) -> str:
    """Do what a button of the account page asks, and return the message to show, if any."""
    action = fields.get("action")
    row_id = parse_id(fields.get("id", ""))
    if action == "token":
        name = storable(fields.get("name", ""))[:MAX_NAME_LENGTH]
        if user.tokens.filter(name=name).exists():
            return f"You have a token for {name} already. Revoke it, or choose another name."
        return f"Copy this token now; it is not shown again: {tokens.new_token(user, name)}"
    if action == "revoke":
        user.tokens.filter(pk=row_id).delete()
    elif user.is_superuser and action == "invite":
        link = tokens.invite("administrator" in fields)
        return f"This link makes one account, within a week: {link}"
    elif user.is_superuser and action == "uninvite":
        tokens.open_invitations().filter(pk=row_id).delete()
    elif user.is_superuser and action in ("close", "reopen"):
        User.objects.filter(pk=row_id).exclude(pk=user.pk).update(is_active=action == "reopen")
    return ""
