"""Examine a case's handwriting."""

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
from verification.handwriting.comparing import KnownHandwriting, Sample
from verification.handwriting.populations import CollectionPopulation, Progress
from verification.models import Snapshot


def writing_in(exhibit: Snapshot, path: Path, method: str = DEFAULT) -> Writing:
    """Measure the handwriting in an exhibit's box, or without a box on all its file's pages."""
    page = exhibit["page"] if exhibit["box"] else None
    box = tuple(exhibit["box"]) or WHOLE_PAGE
    return read_writing(path, page, box, method, exhibit["title"])


class HandwritingExaminer:
    """The `Examiner` of handwriting. `KnownHandwriting` explains `population` and `writer`."""

    def __init__(
        self,
        known: list[Snapshot],
        method: str,
        path_of: Callable[[str], Path],
        population: CollectionPopulation | None,
        writer: str,
    ) -> None:
        self._method = method
        self._path_of = path_of
        self._known_exhibits = known
        samples = [self._read(exhibit) for exhibit in known]
        self._known = KnownHandwriting(samples, population, writer)

    def examine(
        self, exhibit: Snapshot, keep_file: Callable[[bytes], str], progress: Progress
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the figures and the explanation, and keep the population's statistics as a file.

        Only the default method has an explanation, and only if there is writing to measure.
        """
        questioned = self._read(exhibit)
        comparer, left_out = self._known.comparer_for(questioned, progress)
        finding = comparer.compare(questioned.writing)
        population = comparer.reference.population
        tested_amount, rates = comparer.error_rates(finding)
        figures = asdict(finding) | {
            "words": finding.words,
            "method_label": LABELS[self._method],
            "propositions": PROPOSITIONS,
            "population": {
                "name": population.name,
                "built_in": self._known.population is None,
                "writers": population.writers,
                "documents": population.documents,
                "bounds": population.bounds,
                "left_out": left_out,
                "rarities_of": population.percentiles_of,
                "reference": keep_file(comparer.reference.as_bytes()),
            },
            "tested_on": _describe_tested_samples(tested_amount),
            "rates": rates,
            "descriptors": descriptor_table(comparer.known, questioned.writing, population),
        }
        if not finding.amount or self._method != DEFAULT:
            return figures, {}
        return figures, self._explain(comparer, questioned.writing, exhibit)

    def recompute(self, exhibit: Snapshot, recorded: dict[str, Any]) -> dict[str, Any]:
        """Compare again, with the population's statistics that `examine` kept."""
        questioned = self._read(exhibit)
        reference_path = self._path_of(recorded["population"]["reference"])
        reference = Reference.from_bytes(reference_path.read_bytes())
        return asdict(Comparer(self._known.writings, reference).compare(questioned.writing))

    def _read(self, exhibit: Snapshot) -> Sample:
        digest = exhibit["digest"]
        return Sample(writing_in(exhibit, self._path_of(digest), self._method), digest)

    def _explain(self, comparer: Comparer, writing: Writing, exhibit: Snapshot) -> dict[str, Any]:
        """Show the shapes that count, on the questioned page and on the nearest known one."""
        nearest = comparer.nearest(writing)
        questioned_sheet, questioned_page = self._open_page(exhibit, writing.page)
        known_sheet, known_page = self._open_page(self._known_exhibit_of(nearest), nearest.page)
        sheets = [questioned_sheet, known_sheet]
        likeness, expected_likeness = comparer.likeness(writing)
        explanation = comparer.explain(writing, [sheet.ink() for sheet in sheets])
        return marked.illustrate_explanation(sheets, explanation) | {
            "pages": [questioned_page, known_page],
            "likeness": likeness,
            "expected": expected_likeness,
        }

    def _known_exhibit_of(self, writing: Writing) -> Snapshot:
        pairs = zip(self._known_exhibits, self._known.writings, strict=True)
        return next(exhibit for exhibit, known_writing in pairs if known_writing is writing)

    def _open_page(self, exhibit: Snapshot, page: int) -> tuple[Sheet, dict[str, Any]]:
        """Return a page of an exhibit, and what a result records in order to draw it."""
        sheet = Sheet(self._path_of(exhibit["digest"]), page, tuple(exhibit["box"]) or WHOLE_PAGE)
        width, height = sheet.size()
        picture = {
            "title": exhibit["title"],
            "digest": exhibit["digest"],
            "page": page,
            "left": 0,
            "top": 0,
            "width": width,
            "height": height,
        }
        return sheet, picture


def _describe_tested_samples(amount: str) -> str:
    """Say what the error rates were measured on. `amount` is like "8 words", or empty."""
    if not amount:
        return ""
    if amount.endswith("or more"):
        return f"samples of {amount}"
    return f"samples of about {amount}"
