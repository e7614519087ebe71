"""Make an edit so that it can be undone, and undo the latest."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from corpus.documents import remeasuring
from corpus.documents.fetching import in_parts
from corpus.models import STALE, Collection, Document, Edit
from rex.errors import InputError
from rex.site.data import traces
from rex.site.models import Job

MEASURED_FROM = {"preparation", "given_dpi"}
TYPED_FIELDS = ("writer", "metadata")  # what a person can type on a unit after it is made
AT_ONCE = 4  # documents that are measured while the person waits. More become a job.
MAX_NAMED_LOSSES = 3


class Editor:
    def __init__(self, edit: Edit) -> None:
        self.edit = edit

    def change(self, document: Document, **fields: Any) -> None:
        if changed := {key: own for key, own in fields.items() if getattr(document, key) != own}:
            before = self.edit.before.setdefault(str(document.pk), {})
            for key, value in changed.items():
                before[key] = [before.get(key, [getattr(document, key)])[0], value]
            _write(document, changed)

    def rename(self, ids: list[int], old: str, new: str) -> int:
        """Give the writer `new` to those of the documents whose writer is `old`, and count them."""
        renamed = 0
        for part in in_parts(ids):
            documents = self.edit.collection.documents.filter(pk__in=part, writer=old)
            for pk in documents.values_list("pk", flat=True):
                self.edit.before[str(pk)] = {"writer": [old, new]}
            renamed += documents.update(writer=new)
        return renamed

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
        # As they are at first, so that undoing can tell what has been typed since.
        self.edit.before[str(unit.pk)] = {key: [getattr(unit, key)] * 2 for key in TYPED_FIELDS}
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


def undo(edit: Edit, discard_labels: bool = False) -> None:
    """A value that a person has changed again since then stays as they left it.

    A unit that the edit made is deleted. If labels were typed on it since, that takes
    `discard_labels`.
    """
    collection = edit.collection
    with transaction.atomic():
        collection.touch(edit.documents)
        if (latest := collection.latest_edit) != edit:
            raise InputError(
                f"Undo the later change first: {latest.what}" if latest else "It is undone already."
            )
        if not discard_labels and (losses := losses_of(edit)):
            raise InputError(
                f"Nothing was undone, since that would delete {losses}. To undo it all the same, "
                "reload the page; a program adds `?discard_labels=true`."
            )
        for pk, document in collection.documents.in_bulk(map(int, edit.before)).items():
            fields = edit.before[str(pk)].items()
            _write(
                document, {key: old for key, (old, new) in fields if getattr(document, key) == new}
            )
        for units in _units_of(edit):
            units.delete()
            traces.erase_after_commit()
        edit.delete()
    _measure(collection)


def losses_of(edit: Edit) -> str:
    """In words, the labels typed on the edit's units since it made them, if there are any."""
    losses = []
    for unit in chain.from_iterable(_units_of(edit)):
        if at_first := edit.before.get(str(unit.pk)):
            first_labels = {"writer": at_first["writer"][0]} | at_first["metadata"][0]
        else:  # Rex 0.1 did not record them. What the unit shares with its page is not lost.
            page = unit.parent or unit
            first_labels = {"writer": page.writer} | page.metadata
        labels = {"writer": unit.writer} | unit.metadata
        typed = [
            name for name, value in labels.items() if value and value != first_labels.get(name)
        ]
        if typed:
            losses.append(f"the {' and '.join(typed)} typed on {unit.title}")
    if len(losses) > MAX_NAMED_LOSSES:
        losses[MAX_NAMED_LOSSES:] = [f"and labels on {len(losses) - MAX_NAMED_LOSSES} more"]
    return "; ".join(losses)


def forget(collection: Collection, document_id: int) -> None:
    """Take a deleted document out of every edit. One that is left with nothing to undo goes."""
    for edit in collection.edits.all():
        if document_id not in edit.documents:
            continue
        edit.before.pop(str(document_id), None)
        edit.made = [pk for pk in edit.made if pk != document_id]
        if edit.documents - set(edit.made) or any(units.exists() for units in _units_of(edit)):
            edit.save()
        else:
            edit.delete()


def _units_of(edit: Edit) -> Iterator[QuerySet[Document]]:
    """What undoing would delete. A half whose other half is gone stays: it is the page now."""
    for part in in_parts(edit.made):
        yield edit.collection.documents.filter(pk__in=part).exclude(parent=None)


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
