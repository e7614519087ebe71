import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rex.site.backup import put_back
from rex.site.folder import open_data_folder
from rex.site.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--backup", type=Path, metavar="FILE", help="to mend damage from")

    def handle(self, *_: Any, backup: Path | None, **options: Any) -> None:
        from verification import holdings

        open_data_folder()
        files = holdings.stored_files()
        damaged = holdings.damaged(files)
        if backup:
            put_back(backup, damaged)
            damaged = holdings.damaged(damaged)
        for name, fault in damaged.items():
            self.tell(f"{files[name]}: its file {fault} ({name}). Mend it with --backup FILE.")
        rebuilt = holdings.rebuild(damaged)
        self.finish_interrupted_jobs(None)
        self.stdout.write(
            f"Checked {len(files):,} files: {len(damaged):,} damaged. Measured {rebuilt:,} again."
        )
        sys.exit(bool(damaged))
