"""`rex hands`: print the hand that clustering gives each document, or the doubtful labels."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from corpus.management.collection_verb import CollectionVerb
from corpus.models import Collection

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row


class Command(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--hands", default="", metavar="N", help="their number, if you know it")
        parser.add_argument("--misfits", action="store_true", help="list doubtful labels instead")

    def handle(self, *_: Any, name: str, hands: str, misfits: bool, **options: Any) -> None:
        collection = self.open_collection(name)
        if misfits:
            self.print_table(_misfit_table(collection))
        else:
            self.print_table(_hand_table(collection, hands))


def _misfit_table(collection: Collection) -> list[Row]:
    from corpus.hands.piles import misfits_of
    from corpus.search.index import index_of

    table: list[Row] = [["file", "page", "writer", "looks_like", "likeness", "own_likeness"]]
    for misfit in misfits_of(index_of(collection)):
        document = misfit.document
        labelled: Row = [document.file, document.page, document.writer]
        table.append([*labelled, misfit.writer, misfit.likeness, misfit.own_likeness])
    return table


def _hand_table(collection: Collection, hand_count: str) -> list[Row]:
    from corpus.hands.clustering import index_with_tree
    from corpus.hands.piles import Arrangement, piles_of

    index = index_with_tree(collection, wait=True)
    table: list[Row] = [["file", "page", "hand"]]
    for pile in piles_of(index, Arrangement.parse({"hands": hand_count})):
        for row in pile.rows:
            file, page = index.files[row]
            table.append([file, page, pile.number])
    return table
