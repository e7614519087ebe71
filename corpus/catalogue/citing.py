"""What a page needs in order to be cited."""

from functools import cache
from importlib.metadata import version

from django.http import HttpRequest

from rex.version import PIPELINE


def citation(request: HttpRequest) -> dict[str, str]:
    return {"edition": edition()}


@cache
def edition() -> str:
    return f"Rex {version('rex-handwriting')}, pipeline {PIPELINE}"
