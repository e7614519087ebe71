"""Unpack ZIP and tar archives, within limits.

A member is written to a numbered file, so that its name never becomes a path.
"""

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

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
MIN_ALLOWED_BYTES = 100 << 20  # Even the smallest archive may unpack to this much.
ZIP_ENCRYPTED_FLAG = 0x1
ZIP_UTF8_FLAG = 0x800

Member = tuple[str, int, Callable[[], IO[bytes] | Any]]  # its name, its size, and how to open it


def is_archive(source: Source) -> bool:
    return source.name.lower().endswith(ARCHIVE_SUFFIXES)


def unpack(archive: Source, prefix: str, folder: Path) -> Iterator[Source]:
    """Unpack each member into a new folder, and yield it with `prefix` before its name.

    A damaged member is yielded with its fault. If the archive cannot be read to its end, it is
    yielded itself with a fault, after the members that could be read.
    """
    folder.mkdir(parents=True)
    try:
        max_bytes = _max_unpacked_bytes(archive)
        read_members = _zip_members if archive.suffix == ".zip" else _tar_members
        unpacked_bytes = 0
        for number, (name, size, open_member) in enumerate(read_members(archive.path)):
            member = Source(prefix + name, folder / str(number))
            unpacked_bytes += size
            if unpacked_bytes > max_bytes:
                raise InputError(f"it unpacks to more than its limit of {max_bytes >> 20:,} MiB")
            if size > MAX_BYTES:
                member.fault = f"it is larger than the limit of {MAX_BYTES >> 30} GiB"
            elif is_archive(member):
                member.fault = "it is an archive within an archive; unpack the outer one first"
            elif not member.is_litter:
                member.fault = _extract(open_member, member.path)
            yield member
    except Exception as error:  # Each decompressor has errors of its own.
        yield Source(archive.name, archive.path, _explain(error))


def _max_unpacked_bytes(archive: Source) -> int:
    allowed_bytes = max(MIN_ALLOWED_BYTES, archive.path.stat().st_size * MAX_EXPANSION)
    return min(allowed_bytes, MAX_ARCHIVE_BYTES)


def _extract(open_member: Callable[[], IO[bytes]], path: Path) -> str:
    """Copy a member to a path. Return why that failed, or an empty string."""
    try:
        with open_member() as member, path.open("wb") as file:
            copyfileobj(member, file)
    except Exception as error:
        return _explain(error)
    return ""


def _explain(error: Exception) -> str:
    message = str(error)
    if isinstance(error, InputError):
        return message
    detail = message.splitlines()[0] if message else "cut short"
    return f"it cannot be unpacked ({detail})"


def _zip_members(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.flag_bits & ZIP_ENCRYPTED_FLAG:
                raise InputError("it is locked with a password")
            name = member.filename
            if not member.flag_bits & ZIP_UTF8_FLAG:  # macOS writes UTF-8 without saying so.
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not member.is_dir():
                yield name, member.file_size, partial(archive.open, member)


def _tar_members(path: Path) -> Iterator[Member]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile():
                yield member.name, member.size, partial(archive.extractfile, member)
