"""`rex reproduce`: check a case's archive, and compute its figures again."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus.management.collection_verb import CollectionVerb

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row
    from verification.cases.reproducing import ReproducedFigure

HEADER = ("examination", "file", "figure", "recorded", "recomputed", "agrees")


class Command(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="ARCHIVE", help="a case, as it was exported")

    def handle(self, *_: Any, path: Path, **options: Any) -> None:
        from verification.cases import archive, reproducing

        with archive.unpack(path, str(path)) as unpacked, archive.blame_archive(str(path)):
            figures = list(reproducing.reproduce(unpacked))
            differing_count = sum(not figure.agrees for figure in figures)
            recorded_versions = [
                result.figures["versions"]
                for _, results in unpacked.examinations
                for result in results
            ]
        self.print_table([list(HEADER), *map(_row, figures)])
        for fault in unpacked.faults:
            self.tell(f"{path}: {fault}.")
        if differing_count:
            self.tell(f"{differing_count} of {len(figures)} figures differ.")
            self.tell_of_other_versions(recorded_versions)
        if differing_count or unpacked.faults:
            sys.exit(1)
        self.tell(f"Every hash holds, the log is whole, and all {len(figures)} figures agree.")

    def tell_of_other_versions(self, recorded_versions: list[dict[str, Any]]) -> None:
        """Say so if another version of Rex made a result, since that may explain a difference."""
        from verification.versions import current_versions

        current = current_versions()
        other = next((versions for versions in recorded_versions if versions != current), None)
        if other:
            self.tell(f"They were made by {other}, and this is {current}.")


def _row(figure: ReproducedFigure) -> Row:
    return [
        figure.examination_number,
        figure.exhibit_title,
        figure.name,
        figure.recorded,
        figure.recomputed,
        "yes" if figure.agrees else "no",
    ]
