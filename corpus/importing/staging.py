"""Uploaded and unpacked files wait here. No name from outside ever becomes a path."""

import json
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from corpus.importing.sources import Source
from rex.errors import InputError
from rex.limits import MAX_ARCHIVE_BYTES
from rex.site.background import jobs
from rex.site.data import storage

FORGOTTEN = 24 * 3600  # seconds after which an upload that no import has taken is deleted


class Staging:
    def __init__(self, key: uuid.UUID | None = None) -> None:
        self.key = key or uuid.uuid4()
        self._name = f"staging/{self.key.hex}"
        self.folder = storage.place_of(self._name)
        self.labels = self.folder / "labels"
        self.unpacked = self.folder / "unpacked"
        self.gathered = self.folder / "gathered"  # marks that this machine has all the files

    @property
    def last_used(self) -> float:
        times = [int(Path(own).stem) / 1e9 for own in self._lists()]
        return max([*times, self.folder.stat().st_mtime if self.folder.exists() else 0])

    def make_folder(self) -> None:
        """Closed to the computer's other users, whatever the data folder allows."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)

    def receive(self, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        self.make_folder()
        room = MAX_ARCHIVE_BYTES - sum(size for _, _, size in self._rows())
        rows = []
        for name, chunks in files:
            path = self.folder / uuid.uuid4().hex
            with path.open("wb") as file:
                file.writelines(chunks)
                size = file.tell()
            if (room := room - size) < 0:
                self.clear()
                raise InputError(f"An upload may hold {MAX_ARCHIVE_BYTES >> 30} GiB at most.")
            rows.append([name, path.name, size])
            storage.push(f"{self._name}/{path.name}")
        storage.kept_bytes(f"{self._name}/{time.time_ns()}.json", json.dumps(rows).encode)

    def keep_labels(self, table: bytes) -> None:
        storage.kept_bytes(f"{self._name}/labels", lambda: table)

    def fetch(self) -> None:
        for name in storage.names_below(self._name):
            storage.local_path(name)

    def uploads(self) -> list[Source]:
        return [Source(name, self.folder / stored) for name, stored, _ in self._rows()]

    def clear(self) -> None:
        storage.delete_below(self._name)

    def _lists(self) -> list[str]:
        """One to each request, named by its time."""
        return sorted(own for own in storage.names_below(self._name) if own.endswith(".json"))

    def _rows(self) -> list[tuple[str, str, int]]:
        files = (storage.local_path(own) for own in self._lists())
        return [row for own in files for row in json.loads(own.read_bytes())]


def clear_forgotten() -> None:
    """What a job that is still waiting or running could need is spared."""
    oldest = jobs.unfinished().first()
    before = (oldest.created.timestamp() if oldest else time.time()) - FORGOTTEN
    for name in storage.folders_below("staging"):
        with suppress(ValueError, FileNotFoundError):
            if (staging := Staging(uuid.UUID(name))).last_used < before:
                staging.clear()
