"""What Rex raises when the input, and not the program, is at fault."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

# What reading a damaged ZIP raises, besides `OSError`, and then JSON of the wrong shape within it.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError),
)


class InputError(ValueError):
    """Something a person can put right. The message says what, in their words."""


class UnreadableError(InputError):
    """A file that is damaged, too large, or not what it claims to be."""


class NoHandwritingError(InputError):
    """A readable page with nothing to measure."""


def chosen[Option](kind: str, name: str, options: Mapping[str, Option]) -> Option:
    if name not in options:
        raise InputError(f"There is no {kind} {name}. Choose from {', '.join(options)}.")
    return options[name]


@contextmanager
def about(subject: str, ending: str = "") -> Iterator[None]:
    """Put a name before the message of any `InputError`, which keeps its kind."""
    try:
        yield
    except InputError as cause:
        raise type(cause)(f"{subject}: {cause}{ending}") from cause
