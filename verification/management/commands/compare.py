from argparse import ArgumentParser
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rex.errors import InputError
from verification.management.examining import ExaminingVerb, Judge

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

REMEMBERED = 4000  # files, which one table may name in many cases
COLUMNS = ["amount", "population", "left_out", "warnings"]


class Command(ExaminingVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--population", metavar="NAME", help="a labelled collection")
        parser.add_argument("--writer", default="", help="the known writer's name in it, if any")
        parser.add_argument("--method", default="shapes", help="or grid, the published one")

    def handle(self, *_: Any, population: str | None, method: str, **options: Any) -> None:
        from rex.site.data.storage import sha256_of
        from rex.writers.comparison.methods import method_named
        from rex.writers.comparison.writing import read_writing
        from verification.handwriting.comparing import Comparison, Sample
        from verification.handwriting.populations import source_of

        @lru_cache(REMEMBERED)
        def read(path: Path, name: str) -> Sample:
            return read_writing(path, None, method=method, name=name), sha256_of(path)

        def enrol(known: list[tuple[Path, str]]) -> Judge:
            comparison = Comparison([read(*own) for own in known], source, options["writer"])

            def judge(path: Path, name: str) -> Row:
                comparer, left_out = comparison.against(sample := read(path, name))
                own, against = comparer.compare(sample[0]), comparer.reference.population.name
                told = (own.words, own.method, own.amount, against, "; ".join(left_out))
                return [own.score, own.log10_lr, own.decision, *told, " ".join(own.warnings)]

            return judge

        method_named(method)
        if options["writer"] and not population:
            raise InputError("--writer names a writer of the --population. Give that too.")
        source = source_of(self.open_collection(population), method) if population else None
        self.examine(options, COLUMNS, enrol)
