"""Change the labels of documents that are already in a collection."""

from itertools import batched

from django.db import transaction

from corpus.documents.fetching import MAX_IDS_PER_QUERY
from corpus.labels.label import Label, check_fields, clean_column, clean_text, clean_writer
from corpus.labels.matching import match_labels
from corpus.labels.table import read_labels
from corpus.models import Collection, Document, Suggestion
from rex.errors import InputError
from rex.site.data import traces


@transaction.atomic
def edit_labels(
    document: Document,
    writer: str | None,
    metadata: dict[str, str],
    last_seen: dict[str, str] | None = None,
) -> None:
    """Change the labels that are given, and leave the others. An empty value removes a label.

    `last_seen` has the labels as the person last saw them. If someone else has changed one of
    those since, the edit is refused, so that it overwrites no change that the person has not seen.
    """
    if writer is not None:
        metadata = metadata | {"writer": writer}
    changes = _clean_fields(metadata)
    document.collection.touch([document.pk])
    document.refresh_from_db(fields=["writer", "metadata"])
    current = {"writer": document.writer} | document.metadata
    _check_no_conflict(current, changes, _clean_fields(last_seen or {}))
    overwrites = any(current.get(name) and current[name] != new for name, new in changes.items())
    if overwrites:
        traces.erase_after_commit()

    fields = current | changes
    try:
        check_fields(fields)
    except InputError as error:
        raise InputError(f"The labels were not saved: {error}.") from error
    if fields["writer"] != document.writer:
        # The person has chosen this writer, so undoing an accepted suggestion must not remove it.
        accepted = document.suggestions.filter(state=Suggestion.State.ACCEPTED)
        accepted.update(state=Suggestion.State.CORRECTED)
    document.writer = fields.pop("writer")
    document.metadata = {name: value for name, value in fields.items() if value}
    document.save(update_fields=["writer", "metadata"])


def _clean_fields(fields: dict[str, str]) -> dict[str, str]:
    return {clean_column(name): clean_text(value) for name, value in fields.items()}


def _check_no_conflict(
    current: dict[str, str], changes: dict[str, str], last_seen: dict[str, str]
) -> None:
    """Raise if a stored label is neither what the person saw nor what they want it to be."""
    for name, seen_value in last_seen.items():
        stored_value = current.get(name, "")
        if clean_text(stored_value) not in (seen_value, changes.get(name)):
            raise InputError(
                f"Nothing was saved: someone has changed the {name} to “{stored_value}” meanwhile. "
                "Reload the page to see that, and edit it again."
            )


@transaction.atomic
def assign_writer(collection: Collection, ids: list[int], writer: str) -> int:
    """Give a writer to those of the documents that have none, and return their number."""
    writer = clean_writer(writer)
    collection.touch(ids)
    unlabelled = collection.documents.filter(writer="")
    return sum(
        unlabelled.filter(pk__in=part).update(writer=writer)
        for part in batched(ids, MAX_IDS_PER_QUERY, strict=False)
    )


def folders_by_file(collection: Collection) -> dict[str, str]:
    """Map the name of each file in a collection to the folder that it was imported from."""
    return dict(collection.documents.values_list("file", "task__folder"))


def label_from_table(collection: Collection, data: bytes, name: str) -> tuple[int, list[str]]:
    """Apply a table of labels to a collection.

    Return the number of documents that changed, and a complaint about each row that was not used.
    """
    matches = match_labels(read_labels(data, name), folders_by_file(collection))
    changed_count, complaints = relabel_files(collection, matches.by_file)
    return changed_count, matches.complaints + complaints


@transaction.atomic
def relabel_files(
    collection: Collection, labels_by_file: dict[str, list[Label]]
) -> tuple[int, list[str]]:
    """Apply labels to the documents of the files that they were matched to.

    Return the number of documents that changed, and complaints about pages that do not exist.
    """
    collection.lock()
    changed_ids = []
    complaints = []
    if labels_by_file:
        columns = ("collection", "file", "page", "pages", "writer", "metadata", "part", "parent")
        for document in collection.documents.only(*columns):
            labels = labels_by_file.get(document.file, [])
            if relabel(document, labels):
                changed_ids.append(document.pk)
            for label in labels:
                complaints += label.complaints(document.pages)
    collection.touch(changed_ids)
    # Every page of a file gives the same complaint, and one is enough.
    return len(changed_ids), list(dict.fromkeys(complaints))


def relabel(document: Document, labels: list[Label]) -> bool:
    """Apply labels to a document, save it if they change it, and return whether they did."""
    before = (document.writer, document.metadata)
    for label in labels:
        label.apply(document)
    changed = before != (document.writer, document.metadata)
    if changed:
        document.save(update_fields=["writer", "metadata"])
    return changed
