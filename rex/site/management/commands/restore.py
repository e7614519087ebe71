from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rex.site.data import backup
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE", help="from `rex backup`")

    def handle(self, *_: Any, path: Path, **options: Any) -> None:
        open_data_folder()
        backup.restore(path)
        self.stdout.write(f"Restored {path}.")
