"""Fetch documents and collections by their ids, such as those in a request's parameters."""

from collections.abc import Mapping
from typing import Any

from corpus.models import Collection, Document
from rex.errors import InputError
from rex.site.accounts.access import parse_id, reachable

MAX_IDS_PER_QUERY = 900  # SQLite takes at most 999 values in one query.


def documents_by_id(ids: list[int]) -> list[Document | None]:
    """Fetch documents in the order of their ids, with None for one that has just been deleted."""
    documents = Document.objects.select_related("collection").in_bulk(ids)
    return [documents.get(pk) for pk in ids]


def fetch_by_parameter[Row: (Collection, Document)](
    model: type[Row], parameters: Mapping[str, str], key: str
) -> Row | None:
    """Fetch the row whose id is in a parameter. Return None if the parameter is blank or absent."""
    typed_id = parameters.get(key, "").strip()
    if not typed_id:
        return None
    rows = reachable_by_id(model, [typed_id])
    if not rows:
        kind = model.__name__.lower()
        raise InputError(f"There is no {kind} {typed_id}. It may have been deleted.")
    return rows[0]


def fetch_all_by_parameter[Row: (Collection, Document)](
    request: Any, model: type[Row], key: str
) -> list[Row]:
    """Fetch the rows whose ids are in a repeated parameter of the request's address."""
    return reachable_by_id(model, request.GET.getlist(key))


def reachable_by_id[Row: (Collection, Document)](
    model: type[Row], typed_ids: list[str]
) -> list[Row]:
    """Fetch rows in the order of their ids, leaving out any that is deleted or not permitted."""
    ids = dict.fromkeys(map(parse_id, typed_ids[:MAX_IDS_PER_QUERY]))
    rows = reachable(model.objects.all()).in_bulk(ids)
    return [rows[pk] for pk in ids if pk in rows]
