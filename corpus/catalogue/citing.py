"""What a page needs in order to be cited."""

from functools import cache
from importlib.metadata import version

from django.http import HttpRequest

from rex.version import PIPELINE


def citation(request: HttpRequest) -> dict[str, str]:
    """Give every template the `edition`. This is a context processor."""
    return {"edition": edition()}


@cache
def edition() -> str:
    """Name the versions of Rex and of its pipeline, on which every measured value depends."""
    return f"Rex {version('rex-handwriting')}, pipeline {PIPELINE}"
