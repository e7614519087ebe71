"""The pages on which a collection or a case is shared, and on which one leaves it."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from rex.site.models import Shared
from rex.texts import storable

# A callback that is told what is shared, who changed that, for whom, and their new level.
type OnChange = Callable[[Any, str, str, str], None]


def share(
    request: HttpRequest, pk: int, model: Any, on_change: OnChange | None = None
) -> HttpResponse:
    """Show and change who may see or edit a collection or a case."""
    shared = get_object_or_404(model, pk=pk)
    may_be_public = hasattr(model, "public")
    problem = ""
    if "name" in request.POST:
        name = storable(request.POST["name"]).strip()
        user = User.objects.filter(username__iexact=name).exclude(pk=shared.owner_id).first()
        if user:
            _set_level(request, shared, user, request.POST.get("level", ""), on_change)
        else:
            problem = f"Nobody else has the name {name}. An administrator can invite them."
    elif "public" in request.POST and may_be_public:
        shared.public = request.POST["public"] == "yes"
        shared.save(update_fields=["public"])
    context = {"shared": shared, "problem": problem, "may_be_public": may_be_public}
    return render(request, "site/accounts/share.html", context)


def leave(
    request: HttpRequest, pk: int, model: Any, on_change: OnChange | None = None
) -> HttpResponse:
    """Give up one's access. Anyone may share with anyone, so everyone can decline."""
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
