"""What the commands that read a collection share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import TYPE_CHECKING

from corpus import collections
from corpus.models import Collection
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row


class CollectionVerb(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="a collection")

    def opened(self, name: str) -> Collection:
        """With any work on it that was cut off, or that an upgrade needs, finished."""
        from corpus.documents import remeasuring

        open_data_folder()
        remeasuring.queue_if_needed()
        self.finish_interrupted_jobs((collection := collections.named(name)).pk)
        collection.refresh_from_db()
        return collection

    def print_table(self, rows: Iterable[Row]) -> None:
        from corpus.catalogue.exporting import write_csv

        write_csv(rows, sys.stdout.buffer)
