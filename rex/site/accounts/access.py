"""Who is asking, and which rows they may reach.

A model that belongs to a collection or a case names the way there in `ROOT`, and a collection
or a case names the way from its jobs to itself in `JOB_LOOKUP`. With no accounts, and
in commands and workers, nobody is asking, and everything is in reach.
"""

from contextvars import ContextVar
from enum import IntEnum
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.db.models import Model, Q, QuerySet

current_user: ContextVar[Any] = ContextVar("current_user", default=None)


class Level(IntEnum):
    VIEW = 1
    EDIT = 2
    OWN = 3


def reachable[Row: Model](rows: QuerySet[Row], level: Level = Level.VIEW) -> QuerySet[Row]:
    return (
        rows
        if (person := current_user.get()) is None
        else rows.filter(_within(rows.model, person, level))
    )


def parse_id(text: str) -> int:
    """0, which no row has, unless it is a whole number that every database can hold."""
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def default_owner_id() -> int | None:
    """What a command makes is the first administrator's."""
    if (person := current_user.get()) is not None:
        return person.pk
    return (
        get_user_model()
        .objects.filter(is_superuser=True)
        .order_by("pk")
        .values_list("pk", flat=True)
        .first()
    )


def _jobs_within(person: Any, level: Level) -> Q:
    """A job is reached through what it works on. One that works on nothing is its owner's."""
    unattached = Q(owner=person.pk or 0)
    attached = Q()
    for model in apps.get_models():
        if lookup := getattr(model, "JOB_LOOKUP", None):
            subjects: QuerySet[Any] = reachable(model._default_manager.all(), level)
            attached |= Q(**{f"{lookup}__in": subjects.values("pk")})
            unattached &= Q(**{f"{lookup}__isnull": True})
    return unattached | attached


def _within(model: Any, person: Any, level: Level) -> Q:
    if model._meta.model_name == "job":
        return _jobs_within(person, level)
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
