from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verification.management.examining import ExaminingVerb, Judge

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row


class Command(ExaminingVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--method", default="fusion", help="or a published one")

    def handle(self, *_: Any, method: str, **options: Any) -> None:
        from rex.signatures.methods import check_method
        from rex.signatures.signature import read_signature
        from rex.signatures.verifier import Verifier

        def enrol(known: list[tuple[Path, str]]) -> Judge:
            verifier = Verifier([read_signature(path, name=name) for path, name in known], method)

            def judge(path: Path, name: str) -> Row:
                own = verifier.verify(read_signature(path, name=name))
                told = (own.words, own.method, own.kind, " ".join(own.warnings))
                return [own.score, own.log10_lr, own.decision, *told]

            return judge

        check_method(method)
        self.examine(options, ["compared", "warnings"], enrol)
