"""Known handwriting and a population, for the command and for a case alike."""

from collections.abc import Sequence

from rex.writers.comparison.comparer import Comparer
from rex.writers.comparison.writing import Writing
from verification.handwriting.populations import Progress, Source

Sample = tuple[Writing, str]  # with the SHA-256 of its file


class Comparison:
    def __init__(self, known: Sequence[Sample], source: Source | None, writer: str = "") -> None:
        """`writer` is the known writer's name in the population, if they have one."""
        self.known, self.source = [own for own, _ in known], source
        self._comparers: dict[frozenset[str], Comparer] = {}
        self._left_out: set[str] = set()
        if source:
            self._left_out = source.writers_of([digest for _, digest in known], self.known)
            self._left_out |= source.named(writer) | source.lookalike(self.known)

    def against(
        self, questioned: Sample, progress: Progress | None = None
    ) -> tuple[Comparer, list[str]]:
        """The comparer for one questioned sample, and the writers who were left out for it."""
        source, (writing, digest) = self.source, questioned
        left_out = frozenset(
            self._left_out | source.writers_of([digest], [writing]) if source else ()
        )
        if left_out not in self._comparers:
            self._comparers[left_out] = Comparer(
                self.known, source.reference(left_out, progress) if source else None
            )
        return self._comparers[left_out], sorted(left_out)
