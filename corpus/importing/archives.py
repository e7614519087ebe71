"""Unpack ZIP and tar archives, within limits, to numbered files."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Any

from corpus.importing.sources import Source
from rex.errors import InputError
from rex.limits import MAX_ARCHIVE_BYTES, MAX_BYTES, MAX_EXPANSION

SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
ALWAYS_ALLOWED = 100 << 20  # bytes that even the smallest archive may unpack to
UTF8_FLAG, LOCKED_FLAG = 0x800, 0x1

Member = tuple[str, int, Callable[[], IO[bytes] | Any]]  # name, size, and how to open it


def is_archive(source: Source) -> bool:
    return source.name.lower().endswith(SUFFIXES)


def unpack(archive: Source, prefix: str, into: Path) -> Iterator[Source]:
    """Each member, named `prefix` and its own name. Damage is reported, and the rest is kept."""
    into.mkdir(parents=True)
    try:
        room = max(ALWAYS_ALLOWED, archive.path.stat().st_size * MAX_EXPANSION)
        room = limit = min(room, MAX_ARCHIVE_BYTES)
        members = _zip_members if archive.suffix == ".zip" else _tar_members
        for number, (name, size, opener) in enumerate(members(archive.path)):
            member = Source(prefix + name, into / str(number))
            if (room := room - size) < 0:
                raise InputError(f"it unpacks to more than its limit of {limit >> 20:,} MiB")
            if size > MAX_BYTES:
                member.fault = f"it is larger than the limit of {MAX_BYTES >> 30} GiB"
            elif is_archive(member):
                member.fault = "it is an archive within an archive; unpack the outer one first"
            elif not member.is_litter:
                member.fault = _extract(opener, member.path)
            yield member
    except Exception as error:  # Each decompressor has errors of its own.
        yield Source(archive.name, archive.path, _cause(error))


def _extract(opener: Callable[[], IO[bytes]], path: Path) -> str:
    try:
        with opener() as packed, path.open("wb") as file:
            copyfileobj(packed, file)
    except Exception as error:
        return _cause(error)
    return ""


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"it cannot be unpacked ({str(error).splitlines()[0] if str(error) else 'cut short'})"


def _zip_members(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.flag_bits & LOCKED_FLAG:
                raise InputError("it is locked with a password")
            name = member.filename
            if not member.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 without saying so
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not member.is_dir():
                yield name, member.file_size, partial(archive.open, member)


def _tar_members(path: Path) -> Iterator[Member]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile():
                yield member.name, member.size, partial(archive.extractfile, member)
