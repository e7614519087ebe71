"""Store a page's measurements in its document, and read them back.

Values that another version of the pipeline made are never returned, so two are never compared.
"""

import secrets
from collections.abc import Iterable

import numpy as np

from corpus.models import Document, StoredHandprint
from rex.description import Value, index_page
from rex.descriptors import DESCRIPTORS
from rex.ink.decode import Page
from rex.version import PIPELINE
from rex.writers.embedding.handprint import Handprint

# The fields of a document that `measure` sets.
FIELDS = ("pipeline", "revision", "size", "reduction", "values", "profile", "sample", "skew", "dpi")
PROFILE_DTYPE = "<f4"
PROFILE_DECIMALS = 7  # about the precision of float32
REVISION_BITS = 63  # the most that a signed 64-bit column holds


def measure(document: Document, page: Page) -> Handprint:
    """Measure a page and set the document's `FIELDS`, without saving it.

    Once the document is saved, pass the returned handprint to `keep_handprints`.
    """
    document.size = list(page.image.size)
    document.reduction = page.reduction
    prepared_page = document.prepared.apply(page)
    description, handprint = index_page(prepared_page, document.box, document.given_dpi)
    document.pipeline = description.pipeline
    document.sample = list(description.sample)
    document.values = {
        name: [measured.value, measured.uncertainty, measured.reason]
        for name, measured in description.values.items()
    }
    document.profile = description.profile.astype(PROFILE_DTYPE).tobytes()
    document.revision = secrets.randbits(REVISION_BITS)
    document.skew = description.skew
    document.dpi = description.dpi
    return handprint


def keep_handprints(measured: Iterable[tuple[Document, Handprint]]) -> None:
    """Store the handprints of saved documents, in place of any that they had."""
    rows = [
        StoredHandprint(document_id=document.pk, data=handprint.data)
        for document, handprint in measured
    ]
    StoredHandprint.objects.filter(pk__in=[row.pk for row in rows]).delete()
    StoredHandprint.objects.bulk_create(rows)


def store_failure(document: Document, reason: str) -> None:
    """Set the document's fields to say why it could not be measured, without saving it."""
    document.pipeline = PIPELINE
    document.profile = b""
    document.skew = None
    document.values = {name: [None, None, reason] for name in DESCRIPTORS}


def values_of(document: Document) -> dict[str, Value]:
    """Read the value of each descriptor. All are empty while the document is out of date."""
    if document.pipeline != PIPELINE:
        return dict.fromkeys(DESCRIPTORS, Value(None, reason="it is being measured again"))
    return {name: Value(*document.values[name]) for name in DESCRIPTORS}


def profile_of(document: Document) -> list[float]:
    """Read the orientation profile: 180 shares, or none if it is missing or out of date."""
    stored = document.profile if document.pipeline == PIPELINE else b""
    return np.frombuffer(stored, PROFILE_DTYPE).astype(float).round(PROFILE_DECIMALS).tolist()
