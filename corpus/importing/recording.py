"""Record a batch of an import's pages: entries and documents together, or not at all."""

from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from django.db import transaction

from corpus.documents import measurements, originals
from corpus.labels.editing import relabel
from corpus.labels.label import Label
from corpus.models import STALE, Document, Entry, Import
from rex.layouts import Layout
from rex.site.background import jobs
from rex.writers.embedding.handprint import Handprint


@dataclass
class Outcome:
    entry: Entry
    measured: tuple[Document, Handprint] | None = None  # unless it was skipped, or is present
    layout: Layout | None = None
    remark: str = ""  # about a layout file that could not be used


@transaction.atomic
def record(task: Import, batch: list[Outcome]) -> None:
    task.collection.lock()
    task.refresh_from_db(fields=["unmatched", "relabelled"])
    task.job.refresh_from_db(fields=jobs.REPORTED)
    waiting = (
        task.entries.filter(state=Entry.State.WAITING)
        .only("task")
        .in_bulk([own.entry.pk for own in batch])
    )
    batch = [own for own in batch if own.entry.pk in waiting]
    # Read again under the lock: another import of the same files may be running.
    documents, entries = task.collection.documents, [outcome.entry for outcome in batch]
    twins: dict[tuple[str, int], list[Document]] = {}
    for twin in documents.filter(digest__in=[own.digest for own in entries]).exclude(task=task):
        twins.setdefault((twin.digest, twin.page), []).append(twin)
    taken = dict(
        documents.filter(file__in=[own.name for own in entries]).values_list("file", "digest")
    )
    added: list[Document] = []
    handprints: list[Handprint] = []
    further: list[Entry] = []
    for entry, outcome in zip(entries, batch, strict=True):
        labels = [Label(**label) for label in entry.labels]
        task.unmatched += [outcome.remark] * bool(outcome.remark)
        if entry.page == 1:
            further += _further_pages(entry)
            task.unmatched += [text for label in labels for text in label.complaints(entry.pages)]
        if same := twins.get((entry.digest, entry.page)):
            entry.state = Entry.State.PRESENT
            for twin in [twin for twin in same if twin.file == entry.name] or same:
                task.relabelled += relabel(twin, labels)
                _take_over(twin, outcome, task)
        elif outcome.measured:
            document, handprint = outcome.measured
            entry.state = Entry.State.ADDED
            if taken.setdefault(entry.name, entry.digest) != entry.digest:
                document.file = _free_name(task, entry, added)
            for label in labels:
                label.apply(document)
            added.append(document)
            handprints.append(handprint)
        else:
            entry.state = Entry.State.SKIPPED
            entry.cause = entry.cause or "its document was deleted during this import"
        entry.save(update_fields=["state", "cause", "pages", "digest", "path"])
    originals.make_sure_of(
        {own.digest: own.source for own in entries if own.state == Entry.State.ADDED}
    )
    Document.objects.bulk_create(added)
    measurements.keep_handprints(zip(added, handprints, strict=True))
    task.collection.touch(own.pk for own in chain(added, *twins.values()))
    Entry.objects.bulk_create(further)
    task.save(update_fields=["unmatched", "relabelled"])
    jobs.report(task.job, "Measuring", task.job.done + len(batch), task.job.total + len(further))


def _take_over(twin: Document, outcome: Outcome, task: Import) -> None:
    """A new resolution or layout reaches a page that is there already. Its regions stay."""
    changes: dict[str, Any] = {"given_dpi": task.dpi} if task.dpi else {}
    if (layout := outcome.layout) and twin.is_page:
        chosen = twin.prepared.zones if twin.prepared.lines == layout.lines else ()
        lined = replace(
            twin.prepared, lines=layout.lines, zones=layout.zones_among(task.zones or chosen)
        )
        changes |= {"preparation": lined.as_json(), "transcription": layout.transcription}
    if any(getattr(twin, key) != value for key, value in changes.items()):
        Document.objects.filter(pk=twin.pk).update(**changes, pipeline=STALE)


def _free_name(task: Import, entry: Entry, added: list[Document]) -> str:
    """Another file has this name already, so its folder is put before it."""
    others = task.collection.documents.exclude(digest=entry.digest)
    pending = {document.file for document in added if document.digest != entry.digest}
    folder = task.folder or "added"
    names = (f"{folder}{f' ({number})' * (number > 1)}/{entry.name}" for number in count(1))
    return next(own for own in names if own not in pending and not others.filter(file=own).exists())


def _further_pages(first: Entry) -> list[Entry]:
    shared = {key: getattr(first, key) for key in ("name", "path", "pages", "digest", "labels")}
    return [Entry(task_id=first.task_id, page=page, **shared) for page in range(2, first.pages + 1)]
