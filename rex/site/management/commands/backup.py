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
        missing = backup.write(path, stored_files)
        if missing:
            # A file may have been deleted meanwhile, in which case a second backup does without it.
            missing = backup.write(path, stored_files)
        for name in missing:
            self.tell(
                f"{name} is missing from the storage, and so from the backup. Run `rex doctor`."
            )
        self.stdout.write(f"Wrote {path}.")
        sys.exit(1 if missing else 0)
