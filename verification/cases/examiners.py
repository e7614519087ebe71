"""What a case asks of an examiner, and which examiner serves each kind of exhibit."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from corpus.models import Collection
from rex.errors import InputError
from rex.signatures import methods as signature_methods
from rex.writers.comparison import methods as handwriting_methods
from verification.handwriting.examiner import HandwritingExaminer
from verification.handwriting.populations import CollectionPopulation, Progress, population_of
from verification.models import Examination, Kind, Snapshot
from verification.signatures.examiner import SignatureExaminer

# For each kind, the label of each method by its name. The first is the default.
METHOD_LABELS: dict[str, dict[str, str]] = {
    Kind.HANDWRITING: handwriting_methods.LABELS,
    Kind.SIGNATURE: signature_methods.LABELS,
}


class Examiner(Protocol):
    """Compares questioned exhibits with the known exhibits that it was made from.

    Both methods raise `InputError` for an exhibit that cannot be examined.
    """

    def examine(
        self, exhibit: Snapshot, keep_file: Callable[[bytes], str], progress: Progress
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the figures and the explanation that a `Result` stores for a questioned exhibit.

        `keep_file` stores with the case a file that `recompute` will need, and returns its SHA-256.
        `progress` is told how many documents of a population have been read, and of how many.
        """

    def recompute(self, exhibit: Snapshot, recorded: dict[str, Any]) -> dict[str, Any]:
        """Compute the score, the ratio and the decision again, from the case's files alone.

        `recorded` holds the figures that `examine` returned for this exhibit.
        """


def examiner_for(examination: Examination, path_of: Callable[[str], Path]) -> Examiner:
    """Read an examination's known exhibits, and return the examiner for its kind and method.

    `path_of` finds a file by its SHA-256, in the case's folder or in an unpacked archive. An
    examination from an archive names no collection, and so it needs no database.
    """
    known = examination.exhibits_in_role("known")
    if examination.kind == Kind.SIGNATURE:
        return SignatureExaminer(known, examination.method, path_of)
    population = _population(examination)
    return HandwritingExaminer(known, examination.method, path_of, population, examination.writer)


def _population(examination: Examination) -> CollectionPopulation | None:
    """Return the reference population that was chosen, or None for the built-in one."""
    if not examination.population:
        return None
    collection = Collection.objects.filter(pk=examination.population).first()
    if not collection:
        raise InputError("Its population has been deleted.")
    return population_of(collection, examination.method)
