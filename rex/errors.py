"""What Rex raises when the input, and not the program, is at fault."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
_WRONG_SHAPE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
# Besides `OSError`, these come of reading a damaged ZIP, or JSON of the wrong shape within one.
DAMAGED_ARCHIVE_ERRORS = (*_ZIP_ERRORS, *_WRONG_SHAPE_ERRORS)


class InputError(ValueError):
    """Something a person can put right. The message says what, in their words."""


class UnreadableError(InputError):
    """A file that is damaged, too large, or not what it claims to be."""


class NoHandwritingError(InputError):
    """A readable page with nothing to measure."""


def chosen[Option](kind: str, name: str, options: Mapping[str, Option]) -> Option:
    """Look up the option that a user has named.

    Parameters
    ----------
    kind : str
        What the options are, such as "method", for the error's message.
    name : str
        The user's choice.
    options : mapping
        The options by name.

    Returns
    -------
    option : object
        ``options[name]``.

    Raises
    ------
    InputError
        If there is no such option. The message lists those that there are.
    """
    if name not in options:
        raise InputError(f"There is no {kind} {name}. Choose from {', '.join(options)}.")
    return options[name]


@contextmanager
def about(subject: str, ending: str = "") -> Iterator[None]:
    """Name the subject in the message of any `InputError` raised within. Its type is kept.

    Parameters
    ----------
    subject : str
        What the error is about, such as a file's name. It goes before the message.
    ending : str, optional
        Text to put after the message.
    """
    try:
        yield
    except InputError as cause:
        raise type(cause)(f"{subject}: {cause}{ending}") from cause
