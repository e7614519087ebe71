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

NO_ID = 0  # No row has this id.
MAX_ID_DIGITS = 15  # well within the 64-bit integers of SQLite and PostgreSQL

current_user: ContextVar[Any] = ContextVar("current_user", default=None)


class Level(IntEnum):
    """How much a person may do with a row. Each level includes those below it."""

    VIEW = 1
    EDIT = 2
    OWN = 3


def reachable[Row: Model](rows: QuerySet[Row], level: Level = Level.VIEW) -> QuerySet[Row]:
    """Keep the rows to which the current user has at least that level of access."""
    user = current_user.get()
    if user is None:
        return rows
    user_id = user.pk or NO_ID  # A visitor's None would match the rows that have no owner.
    return rows.filter(_access_condition(rows.model, user_id, level))


def parse_id(text: str) -> int:
    """Return the id in a text, or `NO_ID` unless it is one that every database can hold."""
    if text.isdecimal() and len(text) <= MAX_ID_DIGITS:
        return int(text)
    return NO_ID


def default_owner_id() -> int | None:
    """Return who owns a new row: the current user, or in a command the first administrator."""
    if (user := current_user.get()) is not None:
        return user.pk
    administrators = get_user_model().objects.filter(is_superuser=True).order_by("pk")
    return administrators.values_list("pk", flat=True).first()


def _access_condition(model: Any, user_id: int, level: Level) -> Q:
    if model._meta.model_name == "job":
        return _job_condition(user_id, level)
    if parent_field := getattr(model, "ROOT", None):
        parents = model._meta.get_field(parent_field).related_model.objects.all()
        return Q(**{f"{parent_field}__in": reachable(parents, level)})
    return _sharing_condition(model, user_id, level)


def _job_condition(user_id: int, level: Level) -> Q:
    """A job is reached through what it works on. One that works on nothing is its owner's."""
    unattached = Q(owner=user_id)
    attached = Q()
    for model in apps.get_models():
        if lookup := getattr(model, "JOB_LOOKUP", None):
            subjects: QuerySet[Any] = reachable(model._default_manager.all(), level)
            attached |= Q(**{f"{lookup}__in": subjects.values("pk")})
            unattached &= Q(**{f"{lookup}__isnull": True})
    return unattached | attached


def _sharing_condition(model: Any, user_id: int, level: Level) -> Q:
    """A collection or a case is reached by its owner, and by those with whom it is shared."""
    condition = Q(owner=user_id)
    if level <= Level.EDIT:
        condition |= Q(pk__in=model.objects.filter(editors=user_id).values("pk"))
    if level == Level.VIEW:
        condition |= Q(pk__in=model.objects.filter(viewers=user_id).values("pk"))
        if hasattr(model, "public"):
            condition |= Q(public=True)
    return condition
