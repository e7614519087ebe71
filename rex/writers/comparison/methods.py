"""The methods of comparison. One with a second stage also has `learn` and `staged`."""

from typing import Any

from rex.errors import chosen
from rex.writers.comparison import grid, shapes

DEFAULT = "shapes"
METHODS: dict[str, Any] = {DEFAULT: shapes, "grid": grid}
LABELS: dict[str, str] = {name: own.LABEL for name, own in METHODS.items()}


def method_named(name: str) -> Any:
    return chosen("method", name, METHODS)
