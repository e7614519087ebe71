import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.management.collection_verb import CollectionVerb
from rex.errors import InputError


class Command(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--by", default="", metavar="DESCRIPTOR", help="rank by this")
        parser.add_argument("--order", default="asc", choices=["asc", "desc"])
        parser.add_argument(
            "--ask", default="", metavar="WORDS", help='such as "round, before 1500"'
        )
        parser.add_argument("--profiles", action="store_true", help="add the 180 shares")
        parser.add_argument("--output", type=Path, metavar="FILE", help="a .csv or .xlsx to write")

    def handle(self, *_: Any, name: str, by: str, order: str, **options: Any) -> None:
        from corpus.catalogue.catalogue import catalogue_of
        from corpus.catalogue.exporting import CONTENT_TYPES, export
        from corpus.catalogue.query import Query
        from corpus.search.query_parser import understand

        output, given = (
            options["output"],
            {"by": by, "order": order} if by or order != "asc" else {},
        )
        Query.parse(given)
        kind = output.suffix[1:].lower() if output else "csv"
        if kind not in CONTENT_TYPES:
            raise InputError(f"{output}: the name must end in .csv or .xlsx")
        asked = understand(options["ask"], catalogue_of(collection := self.open_collection(name)))
        if asked.unknown:
            raise InputError(f"These words were not understood: {' '.join(asked.unknown)}.")
        data = export(collection, Query.parse(asked.parameters | given), kind, options["profiles"])
        if output:
            self.write(output, data)
        else:
            sys.stdout.buffer.write(data)
