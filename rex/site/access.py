"""Who is asking, and which rows they may reach.

A model that belongs to a collection or a case names the way there in `ROOT`. With no accounts, and
in commands and workers, nobody is asking, and everything is in reach.
"""

from contextvars import ContextVar
from enum import IntEnum
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.db.models import Model, Q, QuerySet

asking: ContextVar[Any] = ContextVar("asking", default=None)


class Level(IntEnum):
    VIEW = 1
    EDIT = 2
    OWN = 3


def reachable[Row: Model](rows: QuerySet[Row], level: Level = Level.VIEW) -> QuerySet[Row]:
    return (
        rows
        if (person := asking.get()) is None
        else rows.filter(_within(rows.model, person, level))
    )


def as_id(text: str) -> int:
    """0, which no row has, unless it is a whole number that every database can hold."""
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def new_owner() -> int | None:
    """What a command makes is the first administrator's."""
    if (person := asking.get()) is not None:
        return person.pk
    return (
        get_user_model()
        .objects.filter(is_superuser=True)
        .order_by("pk")
        .values_list("pk", flat=True)
        .first()
    )


def _within(model: Any, person: Any, level: Level) -> Q:
    if model._meta.model_name == "job":
        collections, cases = (
            reachable(apps.get_model(own).objects.all(), level)
            for own in ("corpus.Collection", "verification.Case")
        )
        own = Q(owner=person.pk or 0, subject=None, examination=None)
        return own | Q(subject__in=collections.values("pk")) | Q(examination__case__in=cases)
    if root := getattr(model, "ROOT", None):
        return Q(
            **{
                f"{root}__in": reachable(
                    model._meta.get_field(root).related_model.objects.all(), level
                )
            }
        )
    allowed = Q(owner=person.pk or 0)
    for name, highest in (("editors", Level.EDIT), ("viewers", Level.VIEW)):
        if level <= highest:
            allowed |= Q(pk__in=model.objects.filter(**{name: person.pk or 0}).values("pk"))
    return allowed | Q(public=True) if level == Level.VIEW and hasattr(model, "public") else allowed
