"""Set known handwriting against a population, for `rex compare` and for a case alike."""

from collections.abc import Sequence
from typing import NamedTuple

from rex.writers.comparison.comparer import Comparer
from rex.writers.comparison.writing import Writing
from verification.handwriting.populations import CollectionPopulation, Progress


class Sample(NamedTuple):
    writing: Writing
    digest: str  # the SHA-256 of its file


class KnownHandwriting:
    """The known samples of a case, and the population that a ratio is calibrated on.

    The population must not hold the case's own writers. Who those are depends on the questioned
    sample too, so there is a comparer for each set of writers who are left out.

    With no `population` the built-in one is used. `writer` is the known writer's name in the
    population, if they have one.
    """

    def __init__(
        self, known: Sequence[Sample], population: CollectionPopulation | None, writer: str = ""
    ) -> None:
        self.writings = [sample.writing for sample in known]
        self.population = population
        self._comparers: dict[frozenset[str], Comparer] = {}
        self._always_left_out: set[str] = set()
        if population:
            digests = [sample.digest for sample in known]
            self._always_left_out = (
                population.writers_of_pages(digests, self.writings)
                | population.writers_named(writer)
                | population.lookalike_writer(self.writings)
            )

    def comparer_for(
        self, questioned: Sample, progress: Progress | None = None
    ) -> tuple[Comparer, list[str]]:
        """Return the comparer for a questioned sample, and the writers who are left out for it."""
        population = self.population
        left_out = frozenset(self._always_left_out)
        if population:
            left_out |= population.writers_of_pages([questioned.digest], [questioned.writing])
        if left_out not in self._comparers:
            reference = population.reference(left_out, progress) if population else None
            self._comparers[left_out] = Comparer(self.writings, reference)
        return self._comparers[left_out], sorted(left_out)
