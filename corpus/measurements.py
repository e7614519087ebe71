"""A description as a document stores it. Values of two pipelines are never seen together."""

import numpy as np

from corpus.models import Document
from rex.description import Description, Value
from rex.descriptors import DESCRIPTORS
from rex.version import PIPELINE

FIELDS = ("pipeline", "values", "profile", "sample", "skew", "dpi")
PROFILE_TYPE = "<f4"


def store(document: Document, description: Description) -> None:
    document.pipeline, document.sample = description.pipeline, list(description.sample)
    document.values = {
        name: [own.value, own.uncertainty, own.reason] for name, own in description.values.items()
    }
    document.profile = description.profile.astype(PROFILE_TYPE).tobytes()
    document.skew, document.dpi = description.skew, description.dpi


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
