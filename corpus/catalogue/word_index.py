"""An index from words to documents, so that a search reads each different word once."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

MAX_LAYERS = 50  # A change adds one. With more, all rows are indexed afresh.


def folded(text: str) -> str:
    """Without letter case or accents, and with the long s as s."""
    if text.isascii():
        return text.lower()
    return "".join(
        own
        for own in unicodedata.normalize("NFKD", text.casefold())
        if not "\u0300" <= own <= "\u036f"
    )


class Words:
    """Of `count` rows. Each layer has the words of some, and the row where each of those is now."""

    def __init__(self, count: int, layers: Sequence[tuple[_Layer, np.ndarray]] = ()) -> None:
        self._count, self._layers = count, layers
        self.having = lru_cache(64)(self._having)

    @cached_property
    def lacking(self) -> np.ndarray:
        """The rows that no layer has."""
        return np.flatnonzero(~self._marked([rows for _, rows in self._layers]))

    def adding(self, rows: np.ndarray, texts: Sequence[str]) -> Words:
        return Words(self._count, [*self._layers, (_Layer(texts), rows)])

    def moved(self, moved: np.ndarray, count: int) -> Words:
        """`moved` tells where each row goes, or has -1 if it is to be forgotten."""
        layers = [(layer, np.append(moved, -1)[rows]) for layer, rows in self._layers]
        return Words(count, layers if len(layers) < MAX_LAYERS else ())

    def _having(self, part: str) -> np.ndarray:
        """Whether each row has a word that holds this."""
        return self._marked([rows[layer.holders_of(folded(part))] for layer, rows in self._layers])

    def _marked(self, lists: list[np.ndarray]) -> np.ndarray:
        marks = np.zeros(self._count + 1, bool)  # The last takes the -1.
        for rows in lists:
            marks[rows] = True
        return marks[:-1]


class _Layer:
    def __init__(self, texts: Sequence[str]) -> None:
        numbers: dict[str, int] = {}
        own = [
            [numbers.setdefault(word, len(numbers)) for word in {*folded(text).split()}]
            for text in texts
        ]
        self._holders = np.repeat(np.arange(len(own), dtype=np.int32), [*map(len, own)])
        self._words = np.fromiter(chain.from_iterable(own), np.int32, len(self._holders))
        self._vocabulary = np.array(list(numbers), np.dtypes.StringDType())

    def holders_of(self, part: str) -> np.ndarray:
        return self._holders[(np.strings.find(self._vocabulary, part) >= 0)[self._words]]
