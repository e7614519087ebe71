"""A description as a document stores it. Values of two pipelines are never seen together."""

import secrets
from collections.abc import Iterable

import numpy as np

from corpus.models import Document, StoredHandprint
from rex.description import Value, index_page
from rex.descriptors import DESCRIPTORS
from rex.ink.decode import Page
from rex.version import PIPELINE
from rex.writers.embedding.handprint import Handprint

FIELDS = ("pipeline", "revision", "size", "reduction", "values", "profile", "sample", "skew", "dpi")
PROFILE_TYPE = "<f4"


def measure(document: Document, page: Page) -> Handprint:
    """Fill in the document's values. Its handprint is for `keep_handprints`."""
    document.size, document.reduction = list(page.image.size), page.reduction
    description, handprint = index_page(
        document.prepared.apply(page), document.box, document.given_dpi
    )
    document.pipeline, document.sample = description.pipeline, list(description.sample)
    document.values = {
        name: [own.value, own.uncertainty, own.reason] for name, own in description.values.items()
    }
    document.profile = description.profile.astype(PROFILE_TYPE).tobytes()
    document.revision = secrets.randbits(63)
    document.skew, document.dpi = description.skew, description.dpi
    return handprint


def keep_handprints(measured: Iterable[tuple[Document, Handprint]]) -> None:
    rows = [StoredHandprint(document_id=own.pk, data=handprint.data) for own, handprint in measured]
    StoredHandprint.objects.filter(pk__in=[row.pk for row in rows]).delete()
    StoredHandprint.objects.bulk_create(rows)


def store_failure(document: Document, reason: str) -> None:
    document.pipeline, document.profile, document.skew = PIPELINE, b"", None
    document.values = {name: [None, None, reason] for name in DESCRIPTORS}


def values_of(document: Document) -> dict[str, Value]:
    if document.pipeline != PIPELINE:
        return dict.fromkeys(DESCRIPTORS, Value(None, reason="it is being measured again"))
    return {name: Value(*document.values[name]) for name in DESCRIPTORS}


def profile_of(document: Document) -> list[float]:
    """Empty if there is none."""
    stored = document.profile if document.pipeline == PIPELINE else b""
    return np.frombuffer(stored, PROFILE_TYPE).astype(float).round(7).tolist()
