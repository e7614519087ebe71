"""Find the file that a row of a table means.

A row may use another letter case, give more or less of the path, or leave out the suffix.
"""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from corpus.labels.label import Label

Place = tuple[str, str, str | None]  # a column, a page, and a part of that page


@dataclass
class Matches:
    """The labels of each file, and a complaint about each row that could not be used."""

    by_file: dict[str, list[Label]] = field(default_factory=lambda: defaultdict(list))
    complaints: list[str] = field(default_factory=list)


class FileIndex:
    """Files, indexed by every way in which a row may spell them.

    `folders` maps the name of each file to the folder that it was imported from, if that is known.
    """

    def __init__(self, folders: Mapping[str, str]) -> None:
        self.folders = folders
        self.by_path: dict[str, list[str]] = defaultdict(list)
        self.by_tail: dict[str, list[str]] = defaultdict(list)
        for name in sorted(folders):
            path = _normalize_path(name)
            stem = posixpath.splitext(path)[0]
            for spelling in {path, stem, _strip_leading_zeros(stem)}:
                self.by_path[spelling].append(name)
                for tail in _tails(spelling)[1:]:
                    self.by_tail[tail].append(name)

    def candidates(self, label: Label) -> list[str]:
        """List the files that a row may mean, by the closest kind of match that finds any."""
        beside_table = posixpath.join(label.folder, label.file)
        if beside_table in self.folders:
            return [beside_table]
        path = _normalize_path(label.file)
        return (
            self.by_path.get(_normalize_path(beside_table))
            or self.by_path.get(path)
            or self.by_tail.get(path)
            or self._match_longer_path(path)
        )

    def _match_longer_path(self, path: str) -> list[str]:
        """Drop folders from the front of a path until the rest is the name of a file."""
        for longer_tail, tail in pairwise(_tails(path)):
            names = self.by_path.get(tail, [])
            if "/" not in tail:
                # The row box1/001.png does not mean the 001.png that was imported from box2.
                names = [name for name in names if self._may_lie_at(name, longer_tail, tail)]
            if names:
                return names
        return []

    def _may_lie_at(self, name: str, path: str, basename: str) -> bool:
        folder = self.folders[name]
        return not folder or path == f"{_normalize_path(folder)}/{basename}"


def match_labels(labels: Iterable[Label], *groups: Mapping[str, str]) -> Matches:
    """Give each row to one file, from the first of the `groups` that has any file like it.

    A group maps names of files to the folders that they were imported from. A row that fits no
    file, or several, becomes a complaint. A field on which two rows disagree is removed from both.
    """
    matches = Matches()
    indexes = [FileIndex(group) for group in groups]
    for label in labels:
        files = _first_candidates(indexes, label)
        if len(files) == 1:
            matches.by_file[files[0]].append(label)
            continue
        if files:
            cause = f"{label.file} could be {files[0]} or {files[1]}; give its path"
        elif label.file:
            cause = f"no file is named {label.file}"
        else:
            cause = "it names no file"
        matches.complaints.append(f"{label.origin}: {cause}")
    for file, file_labels in matches.by_file.items():
        matches.complaints += _drop_disagreements(file, file_labels)
    return matches


def _first_candidates(indexes: list[FileIndex], label: Label) -> list[str]:
    for index in indexes:
        if files := index.candidates(label):
            return files
    return []


def _drop_disagreements(file: str, labels: list[Label]) -> list[str]:
    """Where two rows give one page two values, believe neither, and return a complaint."""
    first_labels: dict[Place, Label] = {}
    complaints: dict[Place, str] = {}
    for label in labels:
        for column, value in label.fields.items():
            place = (column, label.page, label.part)
            first = first_labels.setdefault(place, label)
            if first.fields[column] != value:
                complaints[place] = f"{label.origin}: {file} has another {column} in {first.origin}"
    for label in labels:
        for column in list(label.fields):
            if (column, label.page, label.part) in complaints:
                del label.fields[column]
    return list(complaints.values())


def _normalize_path(path: str) -> str:
    path = unicodedata.normalize("NFKC", path).casefold().replace("\\", "/")
    return posixpath.normpath(path).strip("/")


def _tails(path: str) -> list[str]:
    """List the ends of a path, longest first: a/b/c gives a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _strip_leading_zeros(stem: str) -> str:
    """Turn the name 007 into 7, as a spreadsheet does."""
    return re.sub(r"(?<![^/])0+(?=\d+$)", "", stem)
