"""Secrets that are shown once and kept as hashes: API tokens and invitations."""

import datetime
import hashlib
import secrets

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from rex.site.models import Invitation, Owned, Token

INVITED_FOR = datetime.timedelta(days=7)


def new_token(user: User, name: str) -> str:
    Token.objects.create(user=user, name=name, digest=_digest(secret := secrets.token_urlsafe(32)))
    return secret


def holder_of(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(secret.strip()), is_active=True).first()


def invite(administrator: bool) -> str:
    """A link that makes one account."""
    Invitation.objects.create(
        digest=_digest(secret := secrets.token_urlsafe(24)), administrator=administrator
    )
    return settings.URL + reverse("invitation", args=[secret])


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(created__gt=timezone.now() - INVITED_FOR).order_by("pk")


def invitations(secret: str) -> QuerySet[Invitation]:
    return open_invitations().filter(digest=_digest(secret))


@transaction.atomic
def accept(secret: str, user: User) -> bool:
    """The first account is an administrator, and gets all that was made before there were any."""
    if not (invitation := invitations(secret).select_for_update().first()):
        return False
    user.is_superuser = invitation.administrator or not User.objects.exists()
    user.save()
    invitation.delete()
    if user.is_superuser:
        for model in apps.get_models():
            if issubclass(model, Owned):
                model._default_manager.filter(owner=None).update(owner=user)
    return True


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
