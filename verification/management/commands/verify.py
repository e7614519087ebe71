"""`rex verify`: give a likelihood ratio for questioned signatures, without storing a case."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verification.management.examining import ExaminingVerb, Judge

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

EXTRA_COLUMNS = ["compared", "warnings"]


class Command(ExaminingVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--method", default="fusion", help="or a published one")

    def handle(self, *_: Any, method: str, **options: Any) -> None:
        from rex.signatures.methods import check_method
        from rex.signatures.signature import read_signature
        from rex.signatures.verifier import Verifier

        def enrol(known_files: list[tuple[Path, str]]) -> Judge:
            known = [read_signature(path, name=name) for path, name in known_files]
            verifier = Verifier(known, method)

            def judge(path: Path, name: str) -> Row:
                verdict = verifier.verify(read_signature(path, name=name))
                return [
                    verdict.score,
                    verdict.log10_lr,
                    verdict.decision,
                    verdict.words,
                    verdict.method,
                    verdict.kind,
                    " ".join(verdict.warnings),
                ]

            return judge

        check_method(method)
        self.examine(options, EXTRA_COLUMNS, enrol)
