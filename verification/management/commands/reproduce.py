import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.management.collection_verb import CollectionVerb


class Command(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="ARCHIVE", help="a case, as it was exported")

    def handle(self, *_: Any, path: Path, **options: Any) -> None:
        from corpus.catalogue.exporting import Row
        from verification.cases import archive, examining, reproducing

        with archive.opened(path, str(path)) as opened, archive.explained(str(path)):
            found = list(reproducing.reproduce(opened))
            recorded = [
                own.figures["versions"] for _, every in opened.examinations for own in every
            ]
        rows: list[Row] = [[*own[:-1], "yes" if own[-1] else "no"] for own in found]
        self.print_table(
            [["examination", "file", "figure", "recorded", "recomputed", "agrees"], *rows]
        )
        for fault in opened.faults:
            self.tell(f"{path}: {fault}.")
        if differing := sum(not own[-1] for own in found):
            self.tell(f"{differing} of {len(found)} figures differ.")
            if other := next((own for own in recorded if own != examining.versions()), None):
                self.tell(f"They were made by {other}, and this is {examining.versions()}.")
        if differing or opened.faults:
            sys.exit(1)
        self.tell(f"Every hash holds, the log is whole, and all {len(found)} figures agree.")
