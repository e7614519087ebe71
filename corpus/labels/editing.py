"""Change the labels of documents that are already in a collection."""

from django.db import transaction

from corpus.fetching import in_parts
from corpus.labels.label import Label, check_fields, clean_column, clean_text
from corpus.labels.matching import match
from corpus.labels.table import read_labels
from corpus.models import Collection, Document, Suggestion
from rex.errors import InputError
from rex.limits import LONGEST_NAME


@transaction.atomic
def edit(document: Document, writer: str | None, metadata: dict[str, str]) -> None:
    """Only what is given changes, and an empty value removes a label."""
    fields = {clean_column(name): clean_text(value) for name, value in metadata.items()}
    if writer is not None:
        fields["writer"] = clean_text(writer)
    document.collection.touch()
    document.refresh_from_db(fields=["writer", "metadata"])
    fields = {"writer": document.writer} | document.metadata | fields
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


@transaction.atomic
def name_documents(collection: Collection, ids: list[int], writer: str) -> int:
    """Give a pile its writer. A document that has one already keeps it."""
    if not 0 < len(writer := clean_text(writer)) <= LONGEST_NAME:
        raise InputError(f"A writer's name must have 1 to {LONGEST_NAME} characters.")
    collection.touch()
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
    collection.touch()
    changed, complaints = 0, []
    columns = ("collection", "file", "page", "pages", "writer", "metadata", "part", "parent")
    for document in collection.documents.only(*columns) if by_file else []:
        labels = by_file.get(document.file, [])
        changed += relabel(document, labels)
        complaints += [text for label in labels for text in label.complaints(document.pages)]
    return changed, list(dict.fromkeys(complaints))


def relabel(document: Document, labels: list[Label]) -> bool:
    before = (document.writer, document.metadata)
    for label in labels:
        label.apply(document)
    if changed := before != (document.writer, document.metadata):
        document.save(update_fields=["writer", "metadata"])
    return changed
