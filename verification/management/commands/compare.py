"""`rex compare`: give a likelihood ratio for questioned handwriting, without storing a case."""

from argparse import ArgumentParser
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rex.errors import InputError
from verification.management.examining import ExaminingVerb, Judge

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

MAX_CACHED_FILES = 4000  # One table may name a file in many cases.
EXTRA_COLUMNS = ["amount", "population", "left_out", "warnings"]


class Command(ExaminingVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--population", metavar="NAME", help="a labelled collection")
        parser.add_argument("--writer", default="", help="the known writer's name in it, if any")
        parser.add_argument("--method", default="shapes", help="or grid, the published one")

    def handle(self, *_: Any, method: str, writer: str, **options: Any) -> None:
        from rex.site.data.storage import sha256_of
        from rex.writers.comparison.methods import method_named
        from rex.writers.comparison.writing import read_writing
        from verification.handwriting.comparing import KnownHandwriting, Sample
        from verification.handwriting.populations import population_of

        method_named(method)  # Refuses an unknown method before any file is read.
        population = None
        if options["population"]:
            population = population_of(self.open_collection(options["population"]), method)
        elif writer:
            raise InputError("--writer names a writer of the --population. Give that too.")

        @lru_cache(MAX_CACHED_FILES)
        def read_sample(path: Path, name: str) -> Sample:
            return Sample(read_writing(path, None, method=method, name=name), sha256_of(path))

        def enrol(known_files: list[tuple[Path, str]]) -> Judge:
            samples = [read_sample(path, name) for path, name in known_files]
            known = KnownHandwriting(samples, population, writer)

            def judge(path: Path, name: str) -> Row:
                questioned = read_sample(path, name)
                comparer, left_out = known.comparer_for(questioned)
                finding = comparer.compare(questioned.writing)
                return [
                    finding.score,
                    finding.log10_lr,
                    finding.decision,
                    finding.words,
                    finding.method,
                    finding.amount,
                    comparer.reference.population.name,
                    "; ".join(left_out),
                    " ".join(finding.warnings),
                ]

            return judge

        self.examine(options, EXTRA_COLUMNS, enrol)
