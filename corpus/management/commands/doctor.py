"""`rex doctor`: check the stored files, mend them from a backup, and rebuild what is derived."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rex.errors import InputError
from rex.site.background import jobs
from rex.site.data import integrity, storage
from rex.site.data.backup import put_back
from rex.site.data.deletion import PostponedError
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--backup", type=Path, metavar="FILE", help="to mend damage from")
        parser.add_argument(
            "--delete-strays", action="store_true", help="files that belong to no document or case"
        )

    def handle(self, *_: Any, backup: Path | None, delete_strays: bool, **options: Any) -> None:
        from corpus.documents import deleting, remeasuring

        open_data_folder()
        try:
            deleting.finish_interrupted()
        except PostponedError as error:
            self.tell(f"A deletion is unfinished. {error}")
        stored_files = integrity.stored_files()
        damaged = integrity.damaged(stored_files)
        if backup:
            put_back(backup, damaged)
            damaged = integrity.damaged(damaged)
        for name, fault in damaged.items():
            title = stored_files[name]
            self.tell(f"{title}: its file {fault} ({name}). Mend it with --backup FILE.")
        self._handle_strays(integrity.strays(), delete_strays)
        rebuilt_count = remeasuring.rebuild(damaged)
        self.finish_interrupted_jobs(None)
        self.stdout.write(
            f"Checked {len(stored_files):,} files: {len(damaged):,} damaged. "
            f"Measured {rebuilt_count:,} again."
        )
        sys.exit(1 if damaged else 0)

    def _handle_strays(self, strays: list[str], delete: bool) -> None:
        """Report the files that belong to no document or case, or delete them if asked to."""
        if not strays:
            return
        if not delete:
            self.tell(
                f"{len(strays):,} stored files, such as {strays[0]}, belong to no document or "
                "case. Stop Rex, and delete them with --delete-strays."
            )
            return
        if jobs.unfinished().exists():
            raise InputError("An unfinished job may yet need the stray files. Let it end first.")
        for name in strays:
            storage.delete(name)
        self.tell(f"Deleted {len(strays):,} files that belonged to no document or case.")
