"""Which file a row means, though it gives another letter case, more or less path, or no suffix."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from corpus.labels.label import Label


@dataclass
class Matches:
    by_file: dict[str, list[Label]] = field(default_factory=lambda: defaultdict(list))
    complaints: list[str] = field(default_factory=list)


class Names:
    """A set of files, each with the folder that it was imported from, if that is known."""

    def __init__(self, folders: Mapping[str, str]) -> None:
        self.folders = folders
        self.whole: dict[str, list[str]] = defaultdict(list)
        self.endings: dict[str, list[str]] = defaultdict(list)
        for name in sorted(folders):
            path = _plain(name)
            stem = posixpath.splitext(path)[0]
            for spelling in {path, stem, _without_zeros(stem)}:
                self.whole[spelling].append(name)
                for ending in _endings(spelling)[1:]:
                    self.endings[ending].append(name)

    def meant_by(self, label: Label) -> list[str]:
        if (beside := posixpath.join(label.folder, label.file)) in self.folders:
            return [beside]
        path = _plain(label.file)
        found = self.whole.get(_plain(beside)) or self.whole.get(path) or self.endings.get(path)
        return found or next(filter(None, map(self._below, pairwise(_endings(path)))), [])

    def _below(self, paths: tuple[str, str]) -> list[str]:
        """A row may give more of the path, but box1/001.png is not the 001.png of box2."""
        longer, ending = paths
        return [
            name
            for name in self.whole.get(ending, [])
            if "/" in ending
            or not self.folders[name]
            or longer == f"{_plain(self.folders[name])}/{ending}"
        ]


def match(labels: Iterable[Label], *groups: Mapping[str, str]) -> Matches:
    """Each row goes to one file, from the first of `groups` that has any like it."""
    matches, known = Matches(), [Names(group) for group in groups]
    for label in labels:
        files = next(filter(None, (names.meant_by(label) for names in known)), [])
        if len(files) == 1:
            matches.by_file[files[0]].append(label)
        elif files:
            matches.complaints.append(
                f"{label.origin}: {label.file} could be {files[0]} or {files[1]}; give its path"
            )
        else:
            cause = f"no file is named {label.file}" if label.file else "it names no file"
            matches.complaints.append(f"{label.origin}: {cause}")
    for file, own in matches.by_file.items():
        matches.complaints += _drop_disagreements(file, own)
    return matches


def _drop_disagreements(file: str, labels: list[Label]) -> list[str]:
    """Where two rows give one page two values, neither is believed."""
    first: dict[tuple[str, str, str | None], Label] = {}
    disputed: dict[tuple[str, str, str | None], str] = {}
    for label in labels:
        for column, value in label.fields.items():
            earlier = first.setdefault(key := (column, label.page, label.part), label)
            if earlier.fields[column] != value:
                disputed[key] = f"{label.origin}: {file} has another {column} in {earlier.origin}"
    for label in labels:
        for column in [key for key in label.fields if (key, label.page, label.part) in disputed]:
            del label.fields[column]
    return list(disputed.values())


def _plain(path: str) -> str:
    path = unicodedata.normalize("NFKC", path).casefold().replace("\\", "/")
    return posixpath.normpath(path).strip("/")


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


def _without_zeros(stem: str) -> str:
    """A spreadsheet turns 007 into 7."""
    return re.sub(r"(?<![^/])0+(?=\d+$)", "", stem)
