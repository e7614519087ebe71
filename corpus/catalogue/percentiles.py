"""Where a document stands in its collection, descriptor by descriptor."""

from dataclasses import dataclass

from corpus.catalogue.catalogue import catalogue_of
from corpus.documents.measurements import values_of
from corpus.models import Document
from rex.descriptors import DESCRIPTORS
from rex.populations.reference import percentile_in_reference


@dataclass(frozen=True)
class Standing:
    value: float | None
    uncertainty: float | None
    reason: str
    words: str
    percentile: float | None
    reference_percentile: float | None  # among the writers of the IAM sample


def standings(document: Document) -> dict[str, Standing]:
    catalogue = catalogue_of(document.collection)
    return {
        name: Standing(
            own.value,
            own.uncertainty,
            own.reason,
            words="" if own.value is None else DESCRIPTORS[name].in_words(own.value),
            percentile=None if own.value is None else catalogue.percentile(name, own.value),
            reference_percentile=None
            if own.value is None
            else percentile_in_reference(name, own.value),
        )
        for name, own in values_of(document).items()
    }
