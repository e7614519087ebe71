from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus import collections
from corpus.management.reading import CollectionVerb

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

HEADER = ("query", "rank", "match", "score", "duplicate", "query_page", "match_page", "writer")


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

        searched = dict.fromkeys(
            [own := self.opened(name), *map(collections.named, options["also"])]
        )
        index = index_of(*searched)
        queries, rankings = index.files, index.hands.all_similar(top, method)
        if files := options["query"]:
            handprints = [Subject.of_file(file, Path(file)).handprint for file in files]
            queries = [(file, 1) for file in files]
            rankings = (index.hands.similar(one, top, method) for one in handprints)

        def rows() -> Iterator[Row]:
            for at, ((query, page), found) in enumerate(zip(queries, rankings, strict=True)):
                if not files and index.collections[at] != own.name:
                    continue
                matches = zip(
                    found.rows.tolist(), found.scores.tolist(), found.duplicate, strict=True
                )
                for rank, (row, score, twin) in enumerate(matches, 1):
                    match, match_page = index.files[row]
                    duplicate = "yes" if twin else "no"
                    yield [
                        query,
                        rank,
                        match,
                        round(score, 4),
                        duplicate,
                        page,
                        match_page,
                        index.writers[row],
                        index.collections[row],
                    ]

        table = rows()
        first = list(islice(table, 1))  # so that a refusal comes before the header
        self.print_table(chain([[*HEADER, "collection"]], first, table))
