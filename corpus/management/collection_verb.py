"""The base class of the commands that read a collection."""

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
    """A command whose first argument names a collection."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="a collection")

    def open_collection(self, name: str) -> Collection:
        """Find a collection, and finish any work on it that was cut off or an upgrade needs."""
        from corpus.documents import remeasuring

        open_data_folder()
        remeasuring.queue_if_needed()
        collection = collections.find_collection(name)
        self.finish_interrupted_jobs(collection.pk)
        collection.refresh_from_db()
        return collection

    def print_table(self, rows: Iterable[Row]) -> None:
        """Write rows to standard output as CSV."""
        from corpus.catalogue.exporting import write_csv

        write_csv(rows, sys.stdout.buffer)
