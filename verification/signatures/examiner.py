"""Examine a case's signatures."""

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
from verification.signatures.figures import explain_acceleration, explain_signature

POPULATION_NAMES = {
    "scan": "the built-in calibration, fitted on CEDAR, SigComp2011 Dutch and BHSig260 Hindi",
    "pen": "the built-in calibration, fitted on SVC2004 and SigComp2011 Dutch",
}


def signature_in(exhibit: Snapshot, path: Path) -> Signature:
    """Read the signature in an exhibit's box, on its whole page, or in its pen data."""
    box = tuple(exhibit["box"]) or WHOLE_PAGE
    return read_signature(path, exhibit["page"], box, exhibit["title"])


class SignatureExaminer:
    """The `Examiner` of signatures, scanned or recorded by a pen."""

    def __init__(self, known: list[Snapshot], method: str, path_of: Callable[[str], Path]) -> None:
        self._path_of = path_of
        self._verifier = Verifier(list(in_parallel(self._read, known)), method)

    def examine(
        self,
        exhibit: Snapshot,
        keep_file: Callable[[bytes], str],
        progress: Callable[[int, int], object],
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the figures and the explanation.

        The calibration is built in, so there is no file to keep and no progress to report.
        """
        verifier = self._verifier
        questioned = self._read(exhibit)
        verdict = verifier.verify(questioned)
        calibration = "scan" if verdict.kind == "scan" else "pen"
        writer_count = int(verifier.model[f"{calibration}_writers"])
        max_log10_lr = math.log10(writer_count)
        figures = asdict(verdict) | {
            "words": verdict.words,
            "method_label": LABELS[verdict.method],
            "propositions": PROPOSITIONS,
            "population": {
                "name": POPULATION_NAMES[calibration],
                "built_in": True,
                "writers": writer_count,
                "bounds": [-max_log10_lr, max_log10_lr],
            },
            "tested_on": f"skilled forgeries, with {verifier.tested_count(verdict)} known",
            "rates": verifier.error_rates(verdict),
        }
        if verdict.kind == "acceleration":
            return figures, explain_acceleration(verifier.known, questioned)
        return figures, explain_signature(verifier.enrolment(questioned), questioned)

    def recompute(self, exhibit: Snapshot, recorded: dict[str, Any]) -> dict[str, Any]:
        """Verify again. Nothing that was recorded is needed for that."""
        return asdict(self._verifier.verify(self._read(exhibit)))

    def _read(self, exhibit: Snapshot) -> Signature:
        return signature_in(exhibit, self._path_of(exhibit["digest"]))
