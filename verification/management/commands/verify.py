import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rex.errors import InputError
from rex.site.verb import Verb

HEADER = (
    "case",
    "file",
    "score",
    "log10_lr",
    "decision",
    "words",
    "method",
    "compared",
    "warnings",
)


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--known", nargs="+", default=[], metavar="FILE")
        parser.add_argument("--questioned", nargs="+", default=[], metavar="FILE")
        parser.add_argument("--cases", type=Path, metavar="TABLE", help="columns case, role, file")
        parser.add_argument("--method", default="fusion", help="or a published one")

    def handle(self, *_: Any, cases: Path | None, method: str, **options: Any) -> None:
        from corpus.exporting import Row, write_csv
        from rex.parallel import in_parallel
        from rex.signatures.methods import check_method
        from rex.signatures.signature import read_signature
        from rex.signatures.verifier import Verifier
        from verification.signatures.listed import ListedCase, read_cases

        check_method(method)
        given = ListedCase("1", options["known"], options["questioned"])
        if bool(cases) == bool(given.known or given.questioned) or bool(given.known) != bool(
            given.questioned
        ):
            raise InputError("Give --known and --questioned files, or else --cases.")
        listed, folder, refused = (
            read_cases(cases) if cases else [given],
            cases.parent if cases else Path(),
            [],
        )

        def refuse(message: str) -> list[Row]:
            refused.append(message)
            self.tell(message)
            return []

        def rows_of(case: ListedCase) -> list[Row]:
            """A bad questioned file costs its own row, and a bad known one its whole case."""
            try:
                verifier = Verifier(
                    [read_signature(folder / own, name=own) for own in case.known], method
                )
            except InputError as error:
                return refuse(f"Case {case.name}: {error}")

            def row(file: str) -> list[Row]:
                try:
                    own = verifier.verify(read_signature(folder / file, name=file))
                except InputError as error:
                    return refuse(f"Case {case.name}: {error}")
                told: Row = [own.words, own.method, own.kind, " ".join(own.warnings)]
                return [[case.name, file, own.score, own.log10_lr, own.decision, *told]]

            first, *rest = case.questioned
            return sum((in_parallel if len(listed) == 1 else map)(row, rest), row(first))

        rows = [row for own in in_parallel(rows_of, listed) for row in own]
        if rows:
            write_csv([list(HEADER), *rows], sys.stdout.buffer)
        if refused:
            sys.exit(1)
