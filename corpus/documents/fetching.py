"""Rows by their ids, however many those are."""

from collections.abc import Iterator, Mapping
from typing import Any

from corpus.models import Collection, Document
from rex.errors import InputError
from rex.site.accounts.access import parse_id, reachable

AT_ONCE = 900  # SQLite takes 999 values to a query


def in_parts(ids: list[int]) -> Iterator[list[int]]:
    return (ids[first : first + AT_ONCE] for first in range(0, len(ids), AT_ONCE))


def documents_by_id(ids: list[int]) -> list[Document | None]:
    """In the same order, with None for one that has just been deleted."""
    found = Document.objects.select_related("collection").in_bulk(ids)
    return [found.get(pk) for pk in ids]


def named_in[Row: (Collection, Document)](
    model: type[Row], given: Mapping[str, str], key: str
) -> Row | None:
    """The one whose id a parameter gives, if it gives any."""
    if not (text := given.get(key, "").strip()):
        return None
    if not (found := by_ids(model, [text])):
        raise InputError(f"There is no {model.__name__.lower()} {text}. It may have been deleted.")
    return found[0]


def all_named_in[Row: (Collection, Document)](
    request: Any, model: type[Row], key: str
) -> list[Row]:
    return by_ids(model, request.GET.getlist(key))


def by_ids[Row: (Collection, Document)](model: type[Row], texts: list[str]) -> list[Row]:
    """In order, without any that has been deleted or is out of reach."""
    ids = dict.fromkeys(map(parse_id, texts[:AT_ONCE]))
    found = reachable(model.objects.all()).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]
