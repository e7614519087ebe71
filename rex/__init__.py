"""Measure handwriting. This is a plain library: only `rex.site` needs Django.

import rex

page = rex.describe("letter.jpg")
print(page["slant"], page.values["slant"].uncertainty)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rex.errors import InputError, NoHandwritingError, UnreadableError

if TYPE_CHECKING:
    from rex.description import Description, Value, describe, describe_pages
    from rex.descriptors import DESCRIPTORS

__all__ = [
    "DESCRIPTORS",
    "Description",
    "InputError",
    "NoHandwritingError",
    "UnreadableError",
    "Value",
    "describe",
    "describe_pages",
]


def __getattr__(name: str) -> Any:
    """numba and OpenCV load on first use, so that `rex --help` does not wait for them."""
    if name in __all__:
        return getattr(import_module("rex.description"), name)
    raise AttributeError(f"module 'rex' has no attribute {name!r}")
