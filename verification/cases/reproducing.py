"""Compute an archive's figures again, from its own files and references."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

from rex.errors import InputError
from verification.cases.archive import Opened
from verification.handwriting import examiner as handwriting
from verification.models import Examination, Kind
from verification.signatures import examiner as signatures

FIGURES = ("score", "log10_lr", "decision")
TOLERANCE = 0.005  # Processors round differently, and by far less than this.

Row = tuple[int, str, str, Any, Any, bool]


def reproduce(archive: Opened) -> Iterator[Row]:
    """Examination, exhibit, figure, its recorded and its new value, and whether they agree."""
    for number, (examination, results) in enumerate(archive.examinations, 1):
        judge = _judge(archive, examination)
        for result in results:
            exhibit, recorded = examination.in_role("questioned")[result.number], result.figures
            if "refused" in recorded:
                continue
            try:
                again = judge(exhibit, recorded)
            except (InputError, FileNotFoundError) as cause:
                again = dict.fromkeys(FIGURES, f"not computed: {cause}")
            for name in FIGURES:
                yield (
                    number,
                    exhibit["title"],
                    name,
                    recorded[name],
                    again[name],
                    _agree(recorded[name], again[name]),
                )


def _judge(archive: Opened, examination: Examination) -> Callable[[Any, Any], dict[str, Any]]:
    known, method = examination.in_role("known"), examination.method
    if examination.kind == Kind.SIGNATURE:
        examiner = cache(lambda: signatures.Examiner(known, method, archive.path_of))
        return lambda own, _: asdict(examiner().verifier.verify(examiner().read(own)))

    def read(own: dict[str, Any]) -> Any:
        return handwriting.writing_in(own, archive.path_of(own["digest"]), method)

    samples = cache(lambda: [*map(read, known)])
    return lambda own, recorded: handwriting.recomputed(
        samples(), read(own), archive.path_of(recorded["population"]["reference"])
    )


def _agree(one: Any, other: Any) -> bool:
    numbers = isinstance(one, int | float) and isinstance(other, int | float)
    return bool(abs(one - other) <= TOLERANCE if numbers else one == other)
