"""Delete documents and collections, with every trace of them.

One transaction deletes the rows and records which files are to go. A crash then leaves either
everything, or a list that `finish_interrupted` works through at the next start.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from corpus.documents import originals
from corpus.editing import history
from corpus.models import Collection, Discard, Document, Entry, Suggestion
from rex.site.background import jobs
from rex.site.data import deletion, traces
from rex.site.models import Job, PendingDeletion

UPDATE_BATCH_SIZE = 500  # suggestions per query


def delete_document(document: Document) -> None:
    """Delete a document, its files, and what edits, imports and suggestions record of it."""
    collection = document.collection
    with transaction.atomic():
        discards, deletions = _delete_rows(collection, Document.objects.filter(pk=document.pk))
        history.forget(collection, document.pk)
        _forget_import_of(document)
        _forget_writer(collection, document.writer)
    _delete_files(discards, deletions)


def delete_collection(collection: Collection) -> None:
    """Cancel a collection's jobs, and delete it with all its documents and their files."""
    collection_jobs = Job.objects.filter(subject=collection.pk)
    for job in collection_jobs.filter(state__in=Job.UNFINISHED):
        jobs.cancel(job, wait=True)
    with transaction.atomic():
        discards, deletions = _delete_rows(collection, collection.documents.all())
        collection_jobs.delete()
        collection.delete()
    _delete_files(discards, deletions)


def finish_interrupted() -> None:
    """Remove the files of every deletion that was cut off or refused, those of cases too."""
    _delete_files(Discard.objects.filter(pending=True), PendingDeletion.objects.all())


def _delete_rows(
    collection: Collection, documents: QuerySet[Document]
) -> tuple[list[Discard], list[PendingDeletion]]:
    """Delete the documents' rows, and record which originals and derived files are to go."""
    collection.lock()
    digests = dict(documents.values_list("pk", "digest"))
    collection.touch(digests)
    documents.delete()
    traces.erase_after_commit()
    discards = originals.announce_discarding(set(digests.values()))
    return discards, [deletion.schedule(f"{collection.derived_folder}/")]


def _delete_files(discards: Iterable[Discard], deletions: Iterable[PendingDeletion]) -> None:
    try:
        originals.discard(discards)
    finally:
        deletion.finish(deletions)


def _forget_import_of(document: Document) -> None:
    """Blank the page's name and labels in its imports' entries, unless a part of it remains."""
    same_page = Q(digest=document.digest, page=document.page)
    if not document.collection.documents.filter(same_page).exists():
        entries = Entry.objects.filter(same_page, task__collection=document.collection)
        entries.exclude(state=Entry.State.WAITING).update(name="", labels=[], path=b"", leaf=None)


def _forget_writer(collection: Collection, writer: str) -> None:
    """Remove a writer's name from all suggestions, if the writer has no document left."""
    if not writer or collection.documents.filter(writer=writer).exists():
        return
    suggestions = Suggestion.objects.filter(document__collection=collection)
    of_writer = suggestions.filter(Q(writer=writer) | Q(given_writer=writer))
    collection.touch(of_writer.values_list("document", flat=True))
    of_writer.delete()
    as_runner_up = [
        suggestion
        for suggestion in suggestions.only("runners_up")
        if writer in suggestion.runners_up
    ]
    for suggestion in as_runner_up:
        suggestion.runners_up.remove(writer)
    Suggestion.objects.bulk_update(as_runner_up, ["runners_up"], batch_size=UPDATE_BATCH_SIZE)
