"""Make an edit so that it can be undone, and undo the latest."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched, chain
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from corpus.documents import remeasuring
from corpus.documents.fetching import MAX_IDS_PER_QUERY
from corpus.models import STALE, Collection, Document, Edit
from rex.errors import InputError
from rex.site.data import traces
from rex.site.models import Job

MEASUREMENT_INPUTS = {"preparation", "given_dpi"}  # A change to these makes a document stale.
TYPED_FIELDS = ("writer", "metadata")  # A person can type these on a unit after it is made.
# A new unit takes these from its page.
INHERITED_FIELDS = (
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
MAX_MEASURED_AT_ONCE = 4  # documents that are measured while the person waits. More become a job.
MAX_NAMED_LOSSES = 3  # units that the warning before an undo names


class Editor:
    """Change documents, and record in an `Edit` how to change them back."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit

    def change(self, document: Document, **fields: Any) -> None:
        """Set and save a document's fields. One that is set twice is undone to its first value."""
        changed = {name: new for name, new in fields.items() if getattr(document, name) != new}
        if not changed:
            return
        recorded = self.edit.before.setdefault(str(document.pk), {})
        for name, new in changed.items():
            old = recorded[name][0] if name in recorded else getattr(document, name)
            recorded[name] = [old, new]
        _save_fields(document, changed)

    def rename(self, ids: list[int], old: str, new: str) -> int:
        """Give the writer `new` to those of the documents whose writer is `old`, and count them."""
        renamed_count = 0
        for batch in batched(ids, MAX_IDS_PER_QUERY, strict=False):
            documents = self.edit.collection.documents.filter(pk__in=batch, writer=old)
            for pk in documents.values_list("pk", flat=True):
                self.edit.before[str(pk)] = {"writer": [old, new]}
            renamed_count += documents.update(writer=new)
        return renamed_count

    def create_unit(self, parent: Document, **fields: Any) -> Document:
        """Create a separate document for a part of the parent's page."""
        inherited = {name: getattr(parent, name) for name in INHERITED_FIELDS}
        unit = Document.objects.create(**inherited, **fields, parent=parent, pipeline=STALE)
        self.edit.made.append(unit.pk)
        # Record its first labels as old and new, so that an undo can tell what was typed later.
        self.edit.before[str(unit.pk)] = {name: [getattr(unit, name)] * 2 for name in TYPED_FIELDS}
        return unit


@contextmanager
def editing(collection: Collection, summary: str) -> Iterator[Editor]:
    """Make one undoable edit in a transaction, and then measure the documents that need it.

    Read the documents within the block, where the collection is locked. An edit that changes
    nothing is not recorded.
    """
    with transaction.atomic():
        collection.lock()
        edit = Edit(collection=collection, what=summary)
        yield Editor(edit)
        if edit.before or edit.made:
            edit.save()
            collection.touch(edit.documents)
    _measure_stale(collection)


def undo(edit: Edit, discard_labels: bool = False) -> None:
    """Undo a collection's latest edit.

    A value that a person has changed again since then stays as they left it. A unit that the edit
    made is deleted, but if labels have been typed on it, only with `discard_labels`.
    """
    collection = edit.collection
    with transaction.atomic():
        collection.touch(edit.documents)
        latest = collection.latest_edit
        if latest is None:
            raise InputError("It is undone already.")
        if latest != edit:
            raise InputError(f"Undo the later change first: {latest.what}")
        if not discard_labels and (losses := losses_of(edit)):
            raise InputError(
                f"Nothing was undone, since that would delete {losses}. To undo it all the same, "
                "reload the page; a program adds `?discard_labels=true`."
            )
        for pk, document in collection.documents.in_bulk(map(int, edit.before)).items():
            _restore_fields(document, edit.before[str(pk)])
        for units in _units_made_by(edit):
            units.delete()
            traces.erase_after_commit()
        edit.delete()
    _measure_stale(collection)


def losses_of(edit: Edit) -> str:
    """Say which typed labels an undo would delete with the edit's units. It is empty if none."""
    losses = []
    for unit in chain.from_iterable(_units_made_by(edit)):
        if names := _labels_typed_since(edit, unit):
            losses.append(f"the {' and '.join(names)} typed on {unit.title}")
    unnamed_count = len(losses) - MAX_NAMED_LOSSES
    if unnamed_count > 0:
        losses = [*losses[:MAX_NAMED_LOSSES], f"and labels on {unnamed_count} more"]
    return "; ".join(losses)


def forget(collection: Collection, document_id: int) -> None:
    """Take a deleted document out of every edit, and delete an edit with nothing left to undo."""
    for edit in collection.edits.all():
        if document_id not in edit.documents:
            continue
        edit.before.pop(str(document_id), None)
        edit.made = [pk for pk in edit.made if pk != document_id]
        changed_ids = edit.documents - set(edit.made)
        if changed_ids or any(units.exists() for units in _units_made_by(edit)):
            edit.save()
        else:
            edit.delete()


def _labels_typed_since(edit: Edit, unit: Document) -> list[str]:
    """Name the labels that a unit has been given since the edit made it."""
    if recorded := edit.before.get(str(unit.pk)):
        first_labels = {"writer": recorded["writer"][0]} | recorded["metadata"][0]
    else:  # Rex 0.1 did not record them. What the unit shares with its page is not lost.
        page = unit.parent or unit
        first_labels = {"writer": page.writer} | page.metadata
    labels = {"writer": unit.writer} | unit.metadata
    return [name for name, value in labels.items() if value and value != first_labels.get(name)]


def _units_made_by(edit: Edit) -> Iterator[QuerySet[Document]]:
    """Yield in batches the units that an undo would delete.

    A half whose other half has been deleted is left out: it is all that remains of the page.
    """
    for batch in batched(edit.made, MAX_IDS_PER_QUERY, strict=False):
        yield edit.collection.documents.filter(pk__in=batch).exclude(parent=None)


def _restore_fields(document: Document, recorded: dict[str, list[Any]]) -> None:
    """Set each field back to its old value, if it still has the value that the edit gave it."""
    old_values = {
        name: old for name, (old, new) in recorded.items() if getattr(document, name) == new
    }
    _save_fields(document, old_values)


def _save_fields(document: Document, fields: dict[str, Any]) -> None:
    if fields.keys() & MEASUREMENT_INPUTS:
        fields = fields | {"pipeline": STALE}
    for name, value in fields.items():
        setattr(document, name, value)
    document.save(update_fields=fields)


def _measure_stale(collection: Collection) -> None:
    """Measure a few stale documents at once, or queue a job for many."""
    stale = list(collection.documents.filter(pipeline=STALE)[: MAX_MEASURED_AT_ONCE + 1])
    if len(stale) > MAX_MEASURED_AT_ONCE:
        Job.objects.create(
            kind="remeasure", title="Measuring the changed pages", subject=collection.pk
        )
    elif stale:
        remeasuring.measure_again(stale)
