"""Rows by their ids, however many those are."""

from collections.abc import Iterator

from corpus.models import Document

AT_ONCE = 900  # SQLite takes 999 values to a query


def in_parts(ids: list[int]) -> Iterator[list[int]]:
    return (ids[first : first + AT_ONCE] for first in range(0, len(ids), AT_ONCE))


def documents_by_id(ids: list[int]) -> list[Document | None]:
    """In the same order, with None for one that has just been deleted."""
    found = Document.objects.select_related("collection").in_bulk(ids)
    return [found.get(pk) for pk in ids]
