"""Where a document stands in its collection, descriptor by descriptor."""

from dataclasses import dataclass

from corpus.catalogue.catalogue import Catalogue, catalogue_of
from corpus.documents.measurements import values_of
from corpus.models import Document
from rex.description import Value
from rex.descriptors import DESCRIPTORS
from rex.populations.reference import percentile_in_reference


@dataclass(frozen=True)
class Standing:
    """One descriptor of one document, in figures, in words and as percentiles."""

    value: float | None
    uncertainty: float | None
    reason: str  # why there is no value, if there is none
    words: str
    percentile: float | None  # among the other documents of its collection
    reference_percentile: float | None  # among the writers of the IAM sample


def standings(document: Document) -> dict[str, Standing]:
    """Place the document in its collection and in the reference, on each descriptor."""
    catalogue = catalogue_of(document.collection)
    return {
        name: _standing(catalogue, name, measured) for name, measured in values_of(document).items()
    }


def _standing(catalogue: Catalogue, name: str, measured: Value) -> Standing:
    value = measured.value
    if value is None:
        return Standing(
            value,
            measured.uncertainty,
            measured.reason,
            words="",
            percentile=None,
            reference_percentile=None,
        )
    return Standing(
        value,
        measured.uncertainty,
        measured.reason,
        words=DESCRIPTORS[name].in_words(value),
        percentile=catalogue.percentile(name, value),
        reference_percentile=percentile_in_reference(name, value),
    )
