"""Change the labels of documents that are already in a collection."""

from django.db import transaction

from corpus.documents.fetching import in_parts
from corpus.labels.label import Label, check_fields, clean_column, clean_text, clean_writer
from corpus.labels.matching import match
from corpus.labels.table import read_labels
from corpus.models import Collection, Document, Suggestion
from rex.errors import InputError
from rex.site.data import traces


@transaction.atomic
def edit(
    document: Document,
    writer: str | None,
    metadata: dict[str, str],
    was: dict[str, str] | None = None,
) -> None:
    """Only what is given changes, and an empty value removes a label.

    `was` has labels as the person last saw them, so that they overwrite nobody's unseen change.
    """
    fields = _cleaned(metadata | ({} if writer is None else {"writer": writer}))
    document.collection.touch([document.pk])
    document.refresh_from_db(fields=["writer", "metadata"])
    now = {"writer": document.writer} | document.metadata
    for name, seen in _cleaned(was or {}).items():
        if clean_text(found := now.get(name, "")) not in (seen, fields.get(name)):
            raise InputError(
                f"Nothing was saved: someone has changed the {name} to “{found}” meanwhile. "
                "Reload the page to see that, and edit it again."
            )
    if any(now.get(name) and now[name] != value for name, value in fields.items()):
        traces.erase_after_commit()
    fields = now | fields
    try:
        check_fields(fields)
    except InputError as error:
        raise InputError(f"The labels were not saved: {error}.") from error
    if fields["writer"] != document.writer:  # It is the person's own now, and no undo takes it.
        accepted = document.suggestions.filter(state=Suggestion.State.ACCEPTED)
        accepted.update(state=Suggestion.State.CORRECTED)
    document.writer = fields.pop("writer")
    document.metadata = {name: value for name, value in fields.items() if value}
    document.save(update_fields=["writer", "metadata"])


def _cleaned(labels: dict[str, str]) -> dict[str, str]:
    return {clean_column(name): clean_text(value) for name, value in labels.items()}


@transaction.atomic
def name_documents(collection: Collection, ids: list[int], writer: str) -> int:
    """Give a writer to those of the documents that have none."""
    writer = clean_writer(writer)
    collection.touch(ids)
    unlabelled = collection.documents.filter(writer="")
    return sum(unlabelled.filter(pk__in=part).update(writer=writer) for part in in_parts(ids))


def files_of(collection: Collection) -> dict[str, str]:
    """Each file's name, with the folder that it was imported from."""
    return dict(collection.documents.values_list("file", "task__folder"))


def label_from_table(collection: Collection, data: bytes, name: str) -> tuple[int, list[str]]:
    """How many documents the table changed, and what was wrong with the rows it could not use."""
    matches = match(read_labels(data, name), files_of(collection))
    changed, complaints = apply_by_file(collection, matches.by_file)
    return changed, matches.complaints + complaints


@transaction.atomic
def apply_by_file(collection: Collection, by_file: dict[str, list[Label]]) -> tuple[int, list[str]]:
    collection.lock()
    changed, complaints = [], []
    columns = ("collection", "file", "page", "pages", "writer", "metadata", "part", "parent")
    for document in collection.documents.only(*columns) if by_file else []:
        labels = by_file.get(document.file, [])
        changed += [document.pk] * relabel(document, labels)
        complaints += [text for label in labels for text in label.complaints(document.pages)]
    collection.touch(changed)
    return len(changed), list(dict.fromkeys(complaints))


def relabel(document: Document, labels: list[Label]) -> bool:
    before = (document.writer, document.metadata)
    for label in labels:
        label.apply(document)
    if changed := before != (document.writer, document.metadata):
        document.save(update_fields=["writer", "metadata"])
    return changed
