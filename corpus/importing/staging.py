"""Uploaded and unpacked files wait here. No name from outside ever becomes a path."""

import json
import time
import uuid
from collections.abc import Iterable

from corpus.importing.sources import Source
from corpus.models import Import
from rex.errors import InputError
from rex.limits import MOST_ARCHIVE_BYTES
from rex.site import storage
from rex.site.folder import subfolder
from rex.site.models import Job

FORGOTTEN = 24 * 3600  # seconds after which an upload that no import has taken is deleted


class Staging:
    def __init__(self, key: uuid.UUID | None = None) -> None:
        self.key = key or uuid.uuid4()
        self.folder = subfolder("staging") / self.key.hex
        self.labels = self.folder / "labels"
        self.unpacked = self.folder / "unpacked"
        self.gathered = self.folder / "gathered"  # marks that this machine has all the files
        self._name = f"staging/{self.key.hex}"

    def receive(self, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        self.folder.mkdir(exist_ok=True)
        room = MOST_ARCHIVE_BYTES - sum(size for _, _, size in self._rows())
        rows = []
        for name, chunks in files:
            path = self.folder / uuid.uuid4().hex
            with path.open("wb") as file:
                file.writelines(chunks)
                size = file.tell()
            if (room := room - size) < 0:
                self.clear()
                raise InputError(f"An upload may hold {MOST_ARCHIVE_BYTES >> 30} GiB at most.")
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

    def _rows(self) -> list[tuple[str, str, int]]:
        lists = sorted(own for own in storage.names_below(self._name) if own.endswith(".json"))
        return [row for own in lists for row in json.loads(storage.local_path(own).read_bytes())]


def clear_forgotten() -> None:
    unfinished = Import.objects.filter(job__state__in=Job.UNFINISHED)
    needed = {key.hex for key in unfinished.values_list("staging", flat=True)}
    for folder in subfolder("staging").iterdir():
        if folder.name not in needed and folder.stat().st_mtime < time.time() - FORGOTTEN:
            storage.delete_below(f"staging/{folder.name}")
