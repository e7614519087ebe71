"""Measure handwriting. This is a plain library: only `rex.site` needs Django.

import rex

page = rex.describe("letter.jpg")
print(page["slant"], page.values["slant"].uncertainty)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rex.errors import InputError, NoHandwritingError, UnreadableError

if TYPE_CHECKING:
    from rex.description import Description, Value, describe, describe_pages, embed
    from rex.descriptors import DESCRIPTORS
    from rex.signatures.signature import read_signature
    from rex.signatures.verifier import Verdict, Verifier
    from rex.writers.comparison.calibration import calibrate
    from rex.writers.comparison.comparer import Comparer, Finding
    from rex.writers.comparison.trials import read_member
    from rex.writers.comparison.writing import read_writing
    from rex.writers.embedding.handprint import Handprint
    from rex.writers.hands import Hands

__all__ = [
    "DESCRIPTORS",
    "Comparer",
    "Description",
    "Finding",
    "Handprint",
    "Hands",
    "InputError",
    "NoHandwritingError",
    "UnreadableError",
    "Value",
    "Verdict",
    "Verifier",
    "calibrate",
    "describe",
    "describe_pages",
    "embed",
    "read_member",
    "read_signature",
    "read_writing",
]

_MODULE_BY_NAME = {
    "DESCRIPTORS": "rex.descriptors",
    "Comparer": "rex.writers.comparison.comparer",
    "Description": "rex.description",
    "Finding": "rex.writers.comparison.comparer",
    "Handprint": "rex.writers.embedding.handprint",
    "Hands": "rex.writers.hands",
    "Value": "rex.description",
    "Verdict": "rex.signatures.verifier",
    "Verifier": "rex.signatures.verifier",
    "calibrate": "rex.writers.comparison.calibration",
    "describe": "rex.description",
    "describe_pages": "rex.description",
    "embed": "rex.description",
    "read_member": "rex.writers.comparison.trials",
    "read_signature": "rex.signatures.signature",
    "read_writing": "rex.writers.comparison.writing",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `rex --help` need not load numba and OpenCV."""
    if name in _MODULE_BY_NAME:
        return getattr(import_module(_MODULE_BY_NAME[name]), name)
    raise AttributeError(f"module 'rex' has no attribute {name!r}")
