"""The findings on a case's signatures."""

import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rex.boxes import WHOLE_PAGE
from rex.parallel import in_parallel
from rex.signatures.methods import LABELS
from rex.signatures.signature import Signature, read_signature
from rex.signatures.verifier import PROPOSITIONS, Verifier
from verification.models import Snapshot
from verification.signatures import figures

POPULATIONS = {
    "scan": "the built-in calibration, fitted on CEDAR, SigComp2011 Dutch and BHSig260 Hindi",
    "pen": "the built-in calibration, fitted on SVC2004 and SigComp2011 Dutch",
}


def signature_in(exhibit: Snapshot, path: Path) -> Signature:
    return read_signature(
        path, exhibit["page"], tuple(exhibit["box"]) or WHOLE_PAGE, exhibit["title"]
    )


class Examiner:
    def __init__(self, known: list[Snapshot], method: str, path_of: Callable[[str], Path]) -> None:
        self.path_of = path_of
        self.verifier = Verifier(list(in_parallel(self.read, known)), method)

    def read(self, exhibit: Snapshot) -> Signature:
        return signature_in(exhibit, self.path_of(exhibit["digest"]))

    def examine(self, exhibit: Snapshot, *unused: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its figures, and why."""
        verifier, questioned = self.verifier, self.read(exhibit)
        verdict = verifier.verify(questioned)
        kind = "scan" if verdict.kind == "scan" else "pen"
        writers = int(verifier.model[f"{kind}_writers"])
        found = asdict(verdict) | {
            "words": verdict.words,
            "method_label": LABELS[verdict.method],
            "propositions": PROPOSITIONS,
            "population": {
                "name": POPULATIONS[kind],
                "built_in": True,
                "writers": writers,
                "bounds": [-math.log10(writers), math.log10(writers)],
            },
            "tested_on": f"skilled forgeries, with {verifier.tested_count(verdict)} known",
            "rates": verifier.error_rates(verdict),
        }
        if verdict.kind == "acceleration":
            return found, figures.why_by_acceleration(verifier.known, questioned)
        return found, figures.why(verifier.enrolment(questioned), questioned)
