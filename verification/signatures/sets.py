"""The labelled signatures of a folder, an upload or a collection."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import mode

from corpus.catalogue.rows import reading_order
from corpus.documents import originals
from corpus.importing.listing import gather_sources, is_note, read_label_tables
from corpus.importing.sources import Source
from corpus.importing.staging import Staging
from corpus.labels.matching import match_labels
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.signatures.evaluation import Sample
from rex.signatures.file_labels import KINDS, Origin, kind_named, origin_of
from rex.signatures.signature import Signature, read_signature
from rex.site.background import jobs
from verification.models import SignatureEvaluation

Listed = tuple[Source, Callable[[], Signature], dict[str, str]]  # with its reader and its labels


def samples_of(own: SignatureEvaluation) -> list[Sample]:
    """Files that cannot be used are noted in `own.skipped`."""
    own.skipped = []

    def checked(pair: tuple[Listed, Origin]) -> tuple[str, Sample, str] | str:
        (source, read, _), origin = pair
        sample = Sample(origin, read)
        try:
            return sample.read().kind, sample, source.name
        except InputError as cause:
            return str(cause)

    samples = []
    for count, found in enumerate(in_parallel(checked, list(_origins(own)))):
        if count % 100 == 0:
            jobs.report(own.job, f"Checking the files ({count:,} so far)")
            jobs.stop_if_cancelled(own.job)
        if isinstance(found, str):
            own.skipped.append(found)
        else:
            samples.append(found)
    usual = mode([kind for kind, _, _ in samples] or [""])
    own.skipped += [
        f"{name}: it is not a {usual} like the rest" for kind, _, name in samples if kind != usual
    ]
    own.save(update_fields=["skipped"])
    if not samples:
        raise InputError("No signatures were found. Add a table of file, writer and kind.")
    return [sample for kind, sample, _ in samples if kind == usual]


def _origins(own: SignatureEvaluation) -> Iterator[tuple[Listed, Origin]]:
    for listed in sorted(_listed(own), key=lambda one: reading_order(one[0].name)):
        source, _, fields = listed
        kind = kind_named(fields.get("kind", ""))
        if fields.get("writer") and kind in KINDS:
            yield listed, Origin(fields["writer"], kind, fields.get("session", ""))
        elif origin := origin_of(source.name):
            yield listed, origin
        elif not is_note(source):
            cause = source.fault or "its writer and kind are not known"
            own.skipped.append(f"{source.name}: {cause}")


def _listed(own: SignatureEvaluation) -> Iterator[Listed]:
    if own.collection:
        for one in own.collection.documents.order_by("page", "pk"):
            source = Source(one.file, originals.path_of(one.digest))
            yield (
                source,
                partial(originals.signature_of, one),
                one.metadata | {"writer": one.writer},
            )
        return
    sources = gather_sources(own.job, bytes(own.source), Staging(own.staging))
    labels, complaints = read_label_tables(sources, alone=False)
    rows = match_labels(labels, {source.name: "" for source in sources})
    own.skipped += complaints + rows.complaints
    for source in sources:
        fields = (pair for row in rows.by_file[source.name] for pair in row.fields.items())
        yield source, partial(read_signature, source.path, name=source.name), dict(fields)
