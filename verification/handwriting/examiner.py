"""The findings on a case's handwriting."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from corpus.pictures import marked
from corpus.pictures.sheet import Sheet
from rex.boxes import WHOLE_PAGE
from rex.writers.comparison.comparer import PROPOSITIONS, Comparer
from rex.writers.comparison.methods import DEFAULT, LABELS
from rex.writers.comparison.rarity import descriptor_table
from rex.writers.comparison.reference import Reference
from rex.writers.comparison.writing import Writing, read_writing
from verification.handwriting.comparing import Comparison
from verification.handwriting.populations import Progress, Source
from verification.models import Snapshot


def writing_in(exhibit: Snapshot, path: Path, method: str = DEFAULT) -> Writing:
    page, box = (exhibit["page"], tuple(exhibit["box"])) if exhibit["box"] else (None, WHOLE_PAGE)
    return read_writing(path, page, box, method, exhibit["title"])


def recomputed(known: list[Writing], questioned: Writing, reference: Path) -> dict[str, Any]:
    return asdict(Comparer(known, Reference.from_bytes(reference.read_bytes())).compare(questioned))


class Examiner:
    def __init__(
        self,
        known: list[Snapshot],
        method: str,
        path_of: Callable[[str], Path],
        source: Source | None,
        writer: str,
    ) -> None:
        self.method, self.path_of = method, path_of
        self.known = [(writing_in(own, path_of(own["digest"]), method), own) for own in known]
        self.comparison = Comparison(
            [(one, own["digest"]) for one, own in self.known], source, writer
        )

    def examine(
        self, exhibit: Snapshot, keep: Callable[[bytes], str], progress: Progress
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its figures, and why. `keep` stores the reference with the case, and gives its hash."""
        writing = writing_in(exhibit, self.path_of(exhibit["digest"]), self.method)
        comparer, left_out = self.comparison.against((writing, exhibit["digest"]), progress)
        finding, population = comparer.compare(writing), comparer.reference.population
        tested, rates = comparer.error_rates(finding)
        figures = asdict(finding) | {
            "words": finding.words,
            "method_label": LABELS[self.method],
            "propositions": PROPOSITIONS,
            "population": {
                "name": population.name,
                "built_in": not self.comparison.source,
                "writers": population.writers,
                "documents": population.documents,
                "bounds": population.bounds,
                "left_out": left_out,
                "rarities_of": population.percentiles_of,
                "reference": keep(comparer.reference.as_bytes()),
            },
            "tested_on": tested and f"samples of about {tested}".replace("about 48", "48"),
            "rates": rates,
            "descriptors": descriptor_table(comparer.known, writing, population),
        }
        explained = finding.amount and self.method == DEFAULT
        return figures, self._why(comparer, writing, exhibit) if explained else {}

    def _why(self, comparer: Comparer, writing: Writing, exhibit: Snapshot) -> dict[str, Any]:
        nearest = comparer.nearest(writing)
        pairs = [(writing, exhibit), next(own for own in self.known if own[0] is nearest)]
        sheets = [
            Sheet(self.path_of(own["digest"]), one.page, tuple(own["box"]) or WHOLE_PAGE)
            for one, own in pairs
        ]
        pages = [
            {"title": own["title"], "digest": own["digest"], "page": one.page, "left": 0, "top": 0}
            | dict(zip(("width", "height"), sheet.size(), strict=True))
            for (one, own), sheet in zip(pairs, sheets, strict=True)
        ]
        likeness, expected = comparer.likeness(writing)
        why = marked.illustrate_explanation(
            sheets, comparer.explain(writing, [own.ink() for own in sheets])
        )
        return why | {"pages": pages, "likeness": likeness, "expected": expected}
