import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.catalogue.exporting import FORMATS, export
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
        parser.add_argument("--output", type=Path, metavar="FILE", help=f"a {_suffixes()} to write")

    def handle(self, *_: Any, name: str, by: str, order: str, **options: Any) -> None:
        from corpus.catalogue.catalogue import catalogue_of
        from corpus.catalogue.query import Query
        from corpus.search.query_parser import parse_question

        # A ranking overrides the one that the question implies, but only if it was asked for.
        ranking = {"by": by, "order": order} if by or order != "asc" else {}
        Query.parse(ranking)  # This refuses an unknown descriptor before any slow work.
        output = options["output"]
        suffix = output.suffix.removeprefix(".").lower() if output else "csv"
        if suffix not in FORMATS:
            raise InputError(f"{output}: the name must end in {_suffixes()}")

        collection = self.open_collection(name)
        question = parse_question(options["ask"], catalogue_of(collection))
        if question.unknown:
            raise InputError(f"These words were not understood: {' '.join(question.unknown)}.")
        query = Query.parse(question.parameters | ranking)
        data = export(collection, query, suffix, options["profiles"])
        if output:
            self.write(output, data)
        else:
            sys.stdout.buffer.write(data)


def _suffixes() -> str:
    return " or ".join(f".{suffix}" for suffix in FORMATS)
