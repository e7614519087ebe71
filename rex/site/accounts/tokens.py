"""Secrets that are shown once and kept as hashes: API tokens and invitations.

django-rest-knox 5.1 hashes tokens too, but cannot take these over. It finds a token by its first
15 characters, which it stores in the clear and which cannot be recovered from a hash, so every
token in use would stop working. It also makes a second query on each request, to expire the user's
other tokens, and it declares support for Django only up to 6.0.
"""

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

INVITATION_LIFETIME = datetime.timedelta(days=7)
TOKEN_BYTES = 32  # of randomness: too many to guess, so a quick hash without a salt is enough
INVITATION_BYTES = 24


def new_token(user: User, name: str) -> str:
    """Make an API token and return it. Only its hash is stored."""
    secret = secrets.token_urlsafe(TOKEN_BYTES)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def user_with_token(secret: str) -> User | None:
    """Return the owner of an API token, unless it is unknown or their account is closed."""
    return User.objects.filter(tokens__digest=_digest(secret.strip()), is_active=True).first()


def invite(administrator: bool) -> str:
    """Return a new link that makes one account."""
    secret = secrets.token_urlsafe(INVITATION_BYTES)
    Invitation.objects.create(digest=_digest(secret), administrator=administrator)
    return settings.URL + reverse("invitation", args=[secret])


def open_invitations() -> QuerySet[Invitation]:
    """Return the invitations that are neither used nor too old."""
    oldest = timezone.now() - INVITATION_LIFETIME
    return Invitation.objects.filter(created__gt=oldest).order_by("pk")


def invitations_with(secret: str) -> QuerySet[Invitation]:
    return open_invitations().filter(digest=_digest(secret))


@transaction.atomic
def accept(secret: str, user: User) -> bool:
    """Use up an invitation and save its new user. Return False if it is no longer open.

    The first account is an administrator, and gets all that was made before there were accounts.
    """
    invitation = invitations_with(secret).select_for_update().first()
    if invitation is None:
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
