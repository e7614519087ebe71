"""Keep uploaded and unpacked files until their import has ended.

No name from outside ever becomes a path. An upload is stored under a random name, and each request
leaves an index of its files, in a JSON file that is named by its time in nanoseconds.
"""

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

MAX_IDLE_SECONDS = 24 * 3600  # After this, an upload that no import has taken is deleted.

IndexRow = tuple[str, str, int]  # the name that a file came with, its stored name, and its size


class Staging:
    """The staging folder of one import. Without a `key`, it is a new one."""

    def __init__(self, key: uuid.UUID | None = None) -> None:
        self.key = key or uuid.uuid4()
        self._prefix = f"staging/{self.key.hex}"  # in storage
        self.folder = storage.path_on_disk(self._prefix)
        self.labels = self.folder / "labels"
        self.unpacked = self.folder / "unpacked"
        self.gathered = self.folder / "gathered"  # It exists once this machine has all the files.

    @property
    def last_used(self) -> float:
        """The Unix time of the latest upload, or of the latest change to the local folder."""
        upload_times = [int(Path(name).stem) / 1e9 for name in self._index_names()]
        folder_time = self.folder.stat().st_mtime if self.folder.exists() else 0
        return max([*upload_times, folder_time])

    def make_folder(self) -> None:
        """Make the folder, closed to the computer's other users whatever the data folder allows."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)

    def receive(self, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        """Store the files of one request, each given by its name and the chunks of its content.

        If they take the whole upload over its limit, all of it is deleted.
        """
        self.make_folder()
        total_bytes = sum(size for _, _, size in self._index_rows())
        index: list[IndexRow] = []
        for name, chunks in files:
            path = self.folder / uuid.uuid4().hex
            with path.open("wb") as file:
                file.writelines(chunks)
                size = file.tell()
            total_bytes += size
            if total_bytes > MAX_ARCHIVE_BYTES:
                self.clear()
                raise InputError(f"An upload may hold {MAX_ARCHIVE_BYTES >> 30} GiB at most.")
            index.append((name, path.name, size))
            storage.push(f"{self._prefix}/{path.name}")
        storage.read_or_create(f"{self._prefix}/{time.time_ns()}.json", json.dumps(index).encode)

    def keep_labels(self, table: bytes) -> None:
        """Store the table of labels that was given with the import."""
        storage.read_or_create(f"{self._prefix}/labels", lambda: table)

    def fetch(self) -> None:
        """Copy the files to this machine, if they are stored in a bucket."""
        for name in storage.names_below(self._prefix):
            storage.local_path(name)

    def uploads(self) -> list[Source]:
        """List the files that were received, in order."""
        return [Source(name, self.folder / stored) for name, stored, _ in self._index_rows()]

    def clear(self) -> None:
        storage.delete_below(self._prefix)

    def _index_names(self) -> list[str]:
        return sorted(name for name in storage.names_below(self._prefix) if name.endswith(".json"))

    def _index_rows(self) -> list[IndexRow]:
        rows = []
        for name in self._index_names():
            rows += json.loads(storage.local_path(name).read_bytes())
        return rows


def clear_forgotten() -> None:
    """Delete idle staging folders, but none that a waiting or running job could still need."""
    oldest_job = jobs.unfinished().first()
    needed_since = oldest_job.created.timestamp() if oldest_job else time.time()
    for name in storage.folders_below("staging"):
        with suppress(ValueError, FileNotFoundError):
            staging = Staging(uuid.UUID(name))
            if staging.last_used < needed_since - MAX_IDLE_SECONDS:
                staging.clear()
