"""Make an edit so that it can be undone, and undo the latest."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from corpus import remeasuring
from corpus.fetching import in_parts
from corpus.models import STALE, Collection, Document, Edit
from rex.errors import InputError
from rex.site.models import Job

MEASURED_FROM = {"preparation", "given_dpi"}
AT_ONCE = 4  # documents that are measured while the person waits. More become a job.


class Editor:
    def __init__(self, edit: Edit) -> None:
        self.edit = edit

    def change(self, document: Document, **fields: Any) -> None:
        if changed := {key: own for key, own in fields.items() if getattr(document, key) != own}:
            before = self.edit.before.setdefault(str(document.pk), {})
            for key, value in changed.items():
                before[key] = [before.get(key, [getattr(document, key)])[0], value]
            _write(document, changed)

    def make(self, parent: Document, **fields: Any) -> Document:
        """A unit of its own on the same page."""
        shared = (
            "collection_id",
            "task_id",
            "file",
            "page",
            "pages",
            "digest",
            "metadata",
            "given_dpi",
            "size",
        )
        kept = {key: getattr(parent, key) for key in shared}
        unit = Document.objects.create(**kept, **fields, parent=parent, pipeline=STALE)
        self.edit.made.append(unit.pk)
        return unit


@contextmanager
def editing(collection: Collection, what: str) -> Iterator[Editor]:
    """Read the documents within this, where the collection is locked."""
    with transaction.atomic():
        collection.lock()
        yield Editor(edit := Edit(collection=collection, what=what))
        if edit.before or edit.made:
            edit.save()
            collection.touch(edit.documents)
    _measure(collection)


def undo(edit: Edit) -> None:
    """A value that a person has changed again since then stays as they left it."""
    collection = edit.collection
    with transaction.atomic():
        collection.touch(edit.documents)
        if (latest := collection.latest_edit) != edit:
            raise InputError(
                f"Undo the later change first: {latest.what}" if latest else "It is undone already."
            )
        for pk, document in collection.documents.in_bulk(map(int, edit.before)).items():
            fields = edit.before[str(pk)].items()
            _write(
                document, {key: old for key, (old, new) in fields if getattr(document, key) == new}
            )
        for part in in_parts(edit.made):
            # A half whose other half has been deleted is all that is left of its page.
            collection.documents.filter(pk__in=part).exclude(parent=None).delete()
        edit.delete()
    _measure(collection)


def _write(document: Document, fields: dict[str, Any]) -> None:
    fields = fields | ({"pipeline": STALE} if fields.keys() & MEASURED_FROM else {})
    for key, value in fields.items():
        setattr(document, key, value)
    document.save(update_fields=fields)


def _measure(collection: Collection) -> None:
    stale = list(collection.documents.filter(pipeline=STALE)[: AT_ONCE + 1])
    if len(stale) > AT_ONCE:
        Job.objects.create(
            kind="remeasure", title="Measuring the changed pages", subject=collection.pk
        )
    elif stale:
        remeasuring.measure_again(stale)
