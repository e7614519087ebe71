"""The methods of comparison. One with a second stage also has `learn` and `staged`."""

from typing import Any

from rex.errors import InputError
from rex.writers.comparison import grid, shapes

DEFAULT = "shapes"
METHODS: dict[str, Any] = {DEFAULT: shapes, "grid": grid}
LABELS: dict[str, str] = {name: own.LABEL for name, own in METHODS.items()}


def method_named(name: str) -> Any:
    if name not in METHODS:
        raise InputError(f"There is no method {name}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
