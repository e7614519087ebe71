"""Find the labelled signatures of a folder, an upload or a collection."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import mode
from typing import NamedTuple

from corpus.catalogue.rows import reading_order
from corpus.documents import originals
from corpus.importing.listing import gather_sources, is_note, read_label_tables
from corpus.importing.sources import Source
from corpus.importing.staging import Staging
from corpus.labels.matching import match_labels
from corpus.models import Collection
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.signatures.evaluation import Sample
from rex.signatures.file_labels import KINDS, Origin, kind_named, origin_of
from rex.signatures.signature import Signature, read_signature
from rex.site.background import jobs
from verification.models import SignatureEvaluation

FILES_PER_REPORT = 100  # that are checked between two reports of progress


class _ListedFile(NamedTuple):
    source: Source
    read: Callable[[], Signature]
    labels: dict[str, str]


class _ReadableFile(NamedTuple):
    name: str
    sample: Sample
    kind: str  # "scan", "pen" or "acceleration"


def load_samples(evaluation: SignatureEvaluation) -> list[Sample]:
    """Return the readable, labelled signatures of the set's most common kind, such as scans.

    Every other file is noted in `evaluation.skipped`, which is saved.
    """
    evaluation.skipped = []
    labelled_files = list(_labelled_files(evaluation))
    readable = []
    for count, checked in enumerate(in_parallel(_try_reading, labelled_files)):
        if count % FILES_PER_REPORT == 0:
            jobs.report(evaluation.job, f"Checking the files ({count:,} so far)")
            jobs.stop_if_cancelled(evaluation.job)
        if isinstance(checked, str):
            evaluation.skipped.append(checked)
        else:
            readable.append(checked)

    usual_kind = mode(file.kind for file in readable) if readable else ""
    for file in readable:
        if file.kind != usual_kind:
            evaluation.skipped.append(f"{file.name}: it is not a {usual_kind} like the rest")
    evaluation.save(update_fields=["skipped"])
    if not readable:
        raise InputError("No signatures were found. Add a table of file, writer and kind.")
    return [file.sample for file in readable if file.kind == usual_kind]


def _try_reading(file_and_origin: tuple[_ListedFile, Origin]) -> _ReadableFile | str:
    """Return a file with its kind of signature, or a sentence on why it cannot be read."""
    file, origin = file_and_origin
    sample = Sample(origin, file.read)
    try:
        return _ReadableFile(file.source.name, sample, sample.read().kind)
    except InputError as cause:
        return str(cause)


def _labelled_files(evaluation: SignatureEvaluation) -> Iterator[tuple[_ListedFile, Origin]]:
    """Yield each file with its writer and kind, from its labels or else from its name."""
    if evaluation.collection:
        files = _files_of_collection(evaluation.collection)
    else:
        files = _files_of_folder_or_upload(evaluation)
    for file in sorted(files, key=lambda listed: reading_order(listed.source.name)):
        source, _, labels = file
        kind = kind_named(labels.get("kind", ""))
        if labels.get("writer") and kind in KINDS:
            yield file, Origin(labels["writer"], kind, labels.get("session", ""))
        elif origin := origin_of(source.name):
            yield file, origin
        elif not is_note(source):
            cause = source.fault or "its writer and kind are not known"
            evaluation.skipped.append(f"{source.name}: {cause}")


def _files_of_collection(collection: Collection) -> Iterator[_ListedFile]:
    for document in collection.documents.order_by("page", "pk"):
        source = Source(document.file, originals.path_of(document.digest))
        labels = document.metadata | {"writer": document.writer}
        yield _ListedFile(source, partial(originals.signature_of, document), labels)


def _files_of_folder_or_upload(evaluation: SignatureEvaluation) -> Iterator[_ListedFile]:
    """Yield each file with the labels that any tables among the files give it."""
    sources = gather_sources(evaluation.job, bytes(evaluation.source), Staging(evaluation.staging))
    label_rows, table_complaints = read_label_tables(sources, alone=False)
    matched = match_labels(label_rows, {source.name: "" for source in sources})
    evaluation.skipped += table_complaints + matched.complaints
    for source in sources:
        labels: dict[str, str] = {}
        for row in matched.by_file[source.name]:
            labels |= row.fields
        yield _ListedFile(source, partial(read_signature, source.path, name=source.name), labels)
