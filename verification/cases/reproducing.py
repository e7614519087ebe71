"""Compute an archive's figures again, from the exhibits and the population statistics in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from rex.errors import InputError
from verification.cases.archive import UnpackedCase
from verification.cases.examiners import examiner_for

CHECKED_FIGURES = ("score", "log10_lr", "decision")
TOLERANCE = 0.005  # Processors round differently, and by far less than this.


@dataclass(frozen=True)
class ReproducedFigure:
    """One figure of one result, as it was recorded and as it comes out on this computer."""

    examination_number: int  # from 1
    exhibit_title: str
    name: str
    recorded: Any
    recomputed: Any  # or a sentence that says why it could not be computed

    @property
    def agrees(self) -> bool:
        if isinstance(self.recorded, int | float) and isinstance(self.recomputed, int | float):
            return bool(abs(self.recorded - self.recomputed) <= TOLERANCE)
        return bool(self.recorded == self.recomputed)


def reproduce(archive: UnpackedCase) -> Iterator[ReproducedFigure]:
    """Yield the checked figures of every result, except of exhibits that were refused."""
    for number, (examination, results) in enumerate(archive.examinations, 1):
        # The examiner is made on first use, so that a bad known file is reported with each result.
        get_examiner = cache(partial(examiner_for, examination, archive.path_of))
        for result in results:
            exhibit = examination.exhibits_in_role("questioned")[result.number]
            recorded = result.figures
            if "refused" in recorded:
                continue
            try:
                recomputed = get_examiner().recompute(exhibit, recorded)
            except (InputError, FileNotFoundError) as cause:
                recomputed = dict.fromkeys(CHECKED_FIGURES, f"not computed: {cause}")
            for name in CHECKED_FIGURES:
                yield ReproducedFigure(
                    number, exhibit["title"], name, recorded[name], recomputed[name]
                )
