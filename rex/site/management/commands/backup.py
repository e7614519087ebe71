import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rex.site.data import backup
from rex.site.data.folder import open_data_folder
from rex.site.data.integrity import stored_files
from rex.site.management.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE", help="a ZIP to write")

    def handle(self, *_: Any, path: Path, **options: Any) -> None:
        open_data_folder()
        # A file that was deleted meanwhile is no longer wanted by a second attempt.
        missing = backup.write(path, stored_files) and backup.write(path, stored_files)
        for name in missing:
            self.tell(
                f"{name} is missing from the storage, and so from the backup. Run `rex doctor`."
            )
        self.stdout.write(f"Wrote {path}.")
        sys.exit(bool(missing))
