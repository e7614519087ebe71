import sys
from typing import Any

from rex.site.folder import open_data_folder
from rex.site.verb import Verb


class Command(Verb):
    def handle(self, *_: Any, **options: Any) -> None:
        from verification import holdings

        open_data_folder()
        files = holdings.stored_files()
        damaged = holdings.damaged(files)
        for name, fault in damaged.items():
            self.tell(f"{files[name]}: its file {fault} ({name}). Put it back from a backup.")
        rebuilt = holdings.rebuild(damaged)
        self.finish_interrupted_jobs(None)
        self.stdout.write(
            f"Checked {len(files):,} files: {len(damaged):,} damaged. Measured {rebuilt:,} again."
        )
        sys.exit(bool(damaged))
