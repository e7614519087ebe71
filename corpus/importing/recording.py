"""The last stage of an import: store a batch of entries and their documents in one transaction."""

from dataclasses import dataclass, replace
from itertools import chain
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
    """What came of reading one entry."""

    entry: Entry
    # This is None if the page could not be used, or is in the collection already.
    measured: tuple[Document, Handprint] | None = None
    layout: Layout | None = None
    complaint: str = ""  # about a layout file that could not be used


@transaction.atomic
def record(task: Import, batch: list[Outcome]) -> None:
    """Mark each entry as added, present or skipped, and store the new documents."""
    task.collection.lock()
    task.refresh_from_db(fields=["unmatched", "relabelled"])
    task.job.refresh_from_db(fields=jobs.PROGRESS_FIELDS)
    batch = _still_waiting(task, batch)
    entries = [outcome.entry for outcome in batch]
    # These are read again under the lock, since another import of the same files may be running.
    existing = _existing_documents(task, entries)
    namesakes = task.collection.documents.filter(file__in=[entry.name for entry in entries])
    digest_by_name = dict(namesakes.values_list("file", "digest"))

    new_documents: list[Document] = []
    handprints: list[Handprint] = []
    further_pages: list[Entry] = []
    for outcome in batch:
        entry = outcome.entry
        labels = [Label(**stored) for stored in entry.labels]
        if outcome.complaint:
            task.unmatched.append(outcome.complaint)
        if entry.page == 1:
            further_pages += _further_pages(entry)
            for label in labels:
                task.unmatched += label.complaints(entry.pages)

        if copies := existing.get((entry.digest, entry.page)):
            entry.state = Entry.State.PRESENT
            _update_existing(task, copies, outcome, labels)
        elif outcome.measured:
            entry.state = Entry.State.ADDED
            document, handprint = outcome.measured
            digest_of_name = digest_by_name.setdefault(entry.name, entry.digest)
            if digest_of_name != entry.digest:
                document.file = _unused_file_name(task, entry, new_documents)
            for label in labels:
                label.apply(document)
            new_documents.append(document)
            handprints.append(handprint)
        else:
            entry.state = Entry.State.SKIPPED
            entry.cause = entry.cause or "its document was deleted during this import"
        entry.save(update_fields=["state", "cause", "pages", "digest", "path"])

    added_entries = [entry for entry in entries if entry.state == Entry.State.ADDED]
    originals.restore_if_discarded({entry.digest: entry.source for entry in added_entries})
    Document.objects.bulk_create(new_documents)
    measurements.keep_handprints(zip(new_documents, handprints, strict=True))
    task.collection.touch(document.pk for document in chain(new_documents, *existing.values()))
    Entry.objects.bulk_create(further_pages)
    task.save(update_fields=["unmatched", "relabelled"])
    done = task.job.done + len(batch)
    total = task.job.total + len(further_pages)
    jobs.report(task.job, "Measuring", done, total)


def _still_waiting(task: Import, batch: list[Outcome]) -> list[Outcome]:
    """Leave out the entries that another worker has recorded meanwhile."""
    ids = [outcome.entry.pk for outcome in batch]
    waiting = task.entries.filter(state=Entry.State.WAITING).only("task").in_bulk(ids)
    return [outcome for outcome in batch if outcome.entry.pk in waiting]


def _existing_documents(
    task: Import, entries: list[Entry]
) -> dict[tuple[str, int], list[Document]]:
    """Find the documents that other imports made of the same files, by digest and page."""
    digests = [entry.digest for entry in entries]
    existing: dict[tuple[str, int], list[Document]] = {}
    for document in task.collection.documents.filter(digest__in=digests).exclude(task=task):
        existing.setdefault((document.digest, document.page), []).append(document)
    return existing


def _update_existing(
    task: Import, copies: list[Document], outcome: Outcome, labels: list[Label]
) -> None:
    """Update the copies of a page that have the entry's name, or all of them if none has it."""
    namesakes = [document for document in copies if document.file == outcome.entry.name]
    for document in namesakes or copies:
        if relabel(document, labels):
            task.relabelled += 1
        _update_resolution_and_layout(task, document, outcome.layout)


def _update_resolution_and_layout(task: Import, document: Document, layout: Layout | None) -> None:
    """Give a new resolution or layout to a document, to be measured again. Its regions stay."""
    changes: dict[str, Any] = {}
    if task.dpi:
        changes["given_dpi"] = task.dpi
    if layout and document.is_page:
        prepared = document.prepared
        earlier_zones = prepared.zones if prepared.lines == layout.lines else ()
        zones = layout.zones_among(task.zones or earlier_zones)
        changes["preparation"] = replace(prepared, lines=layout.lines, zones=zones).as_json()
        changes["transcription"] = layout.transcription
    if any(getattr(document, field) != value for field, value in changes.items()):
        Document.objects.filter(pk=document.pk).update(**changes, pipeline=STALE)


def _unused_file_name(task: Import, entry: Entry, unsaved: list[Document]) -> str:
    """Put the import's folder before a name that another file has, with a number if need be."""
    other_documents = task.collection.documents.exclude(digest=entry.digest)
    unsaved_names = {document.file for document in unsaved if document.digest != entry.digest}
    folder = task.folder or "added"
    name = f"{folder}/{entry.name}"
    number = 1
    while name in unsaved_names or other_documents.filter(file=name).exists():
        number += 1
        name = f"{folder} ({number})/{entry.name}"
    return name


def _further_pages(first: Entry) -> list[Entry]:
    """Make an entry for each page of a file after its first."""
    return [
        Entry(
            task_id=first.task_id,
            name=first.name,
            path=first.path,
            page=page,
            pages=first.pages,
            digest=first.digest,
            labels=first.labels,
        )
        for page in range(2, first.pages + 1)
    ]
