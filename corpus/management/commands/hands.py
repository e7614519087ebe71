from argparse import ArgumentParser
from typing import Any

from corpus.management.reading import CollectionVerb


class Command(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--hands", default="", metavar="N", help="their number, if you know it")
        parser.add_argument("--misfits", action="store_true", help="list doubtful labels instead")

    def handle(self, *_: Any, name: str, hands: str, misfits: bool, **options: Any) -> None:
        from corpus.catalogue.exporting import Row
        from corpus.hands.clustering import sorted_index
        from corpus.hands.piles import Arrangement, misfits_of, piles_of
        from corpus.search.index import index_of

        collection = self.opened(name)
        rows: list[Row]
        if misfits:
            rows = [["file", "page", "writer", "looks_like", "likeness", "own_likeness"]]
            for own in misfits_of(index_of(collection)):
                named: Row = [own.document.file, own.document.page, own.document.writer]
                rows.append([*named, own.writer, own.likeness, own.own_likeness])
        else:
            rows, index = [["file", "page", "hand"]], sorted_index(collection, wait=True)
            for pile in piles_of(index, Arrangement.parse({"hands": hands})):
                rows += [[*index.files[row], pile.number] for row in pile.rows]
        self.print_table(rows)
