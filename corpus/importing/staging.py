"""Uploaded and unpacked files wait here. No name from outside ever becomes a path."""

import json
import shutil
import time
import uuid
from collections.abc import Iterable

from corpus.importing.sources import Source
from corpus.models import Import
from rex.errors import InputError
from rex.limits import MOST_ARCHIVE_BYTES
from rex.site.folder import subfolder
from rex.site.models import Job

FORGOTTEN = 24 * 3600  # seconds after which an upload that no import has taken is deleted


class Staging:
    def __init__(self, key: uuid.UUID | None = None) -> None:
        self.key = key or uuid.uuid4()
        self.folder = subfolder("staging") / self.key.hex
        self.labels = self.folder / "labels"
        self.unpacked = self.folder / "unpacked"
        self._list = self.folder / "uploads.jsonl"

    def receive(self, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        self.folder.mkdir(exist_ok=True)
        room = MOST_ARCHIVE_BYTES - sum(size for _, _, size in self._rows())
        for name, chunks in files:
            path = self.folder / uuid.uuid4().hex
            with path.open("wb") as file:
                file.writelines(chunks)
                size = file.tell()
            if (room := room - size) < 0:
                self.clear()
                raise InputError(f"An upload may hold {MOST_ARCHIVE_BYTES >> 30} GiB at most.")
            with self._list.open("a") as rows:
                print(json.dumps([name, path.name, size]), file=rows)

    def uploads(self) -> list[Source]:
        return [Source(name, self.folder / stored) for name, stored, _ in self._rows()]

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _rows(self) -> list[tuple[str, str, int]]:
        lines = self._list.read_text().splitlines() if self._list.exists() else []
        return [json.loads(line) for line in lines]


def clear_forgotten() -> None:
    unfinished = Import.objects.filter(job__state__in=Job.UNFINISHED)
    needed = {key.hex for key in unfinished.values_list("staging", flat=True)}
    for folder in subfolder("staging").iterdir():
        if folder.name not in needed and folder.stat().st_mtime < time.time() - FORGOTTEN:
            shutil.rmtree(folder, ignore_errors=True)
