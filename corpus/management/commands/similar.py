"""`rex similar`: print the documents that are most like each document, or like some files."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus import collections
from corpus.management.collection_verb import CollectionVerb

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

HEADER = (
    "query",
    "rank",
    "match",
    "score",
    "duplicate",
    "query_page",
    "match_page",
    "writer",
    "collection",
)
SCORE_DECIMALS = 4


class Command(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--top", type=int, default=10, metavar="K", help="matches to each")
        parser.add_argument("--method", default="handprint", help="handprint, or profile alone")
        parser.add_argument("--query", nargs="+", metavar="FILE", help="in place of every document")
        parser.add_argument(
            "--also", nargs="+", default=[], metavar="NAME", help="more collections"
        )

    def handle(self, *_: Any, name: str, top: int, method: str, **options: Any) -> None:
        from corpus.search.index import index_of
        from corpus.search.similar import Subject

        collection = self.open_collection(name)
        other_collections = [collections.find_collection(other) for other in options["also"]]
        index = index_of(*dict.fromkeys([collection, *other_collections]))
        queries = index.files
        rankings = index.hands.all_similar(top, method)
        query_files = options["query"]
        if query_files:
            handprints = [Subject.of_file(file, Path(file)).handprint for file in query_files]
            queries = [(file, 1) for file in query_files]
            rankings = (index.hands.similar(handprint, top, method) for handprint in handprints)

        def table_rows() -> Iterator[Row]:
            for position, (query, ranking) in enumerate(zip(queries, rankings, strict=True)):
                # The documents of the other collections are matches, but not queries.
                if not query_files and index.collections[position] != collection.name:
                    continue
                query_file, query_page = query
                matches = zip(
                    ranking.rows.tolist(), ranking.scores.tolist(), ranking.duplicate, strict=True
                )
                for rank, (row, score, is_duplicate) in enumerate(matches, 1):
                    match_file, match_page = index.files[row]
                    yield [
                        query_file,
                        rank,
                        match_file,
                        round(score, SCORE_DECIMALS),
                        "yes" if is_duplicate else "no",
                        query_page,
                        match_page,
                        index.writers[row],
                        index.collections[row],
                    ]

        rows = table_rows()
        # One row is computed ahead, so that a refusal comes before the header is printed.
        first_rows = list(islice(rows, 1))
        self.print_table(chain([list(HEADER)], first_rows, rows))
