"""An index from words to documents, so that a search reads each different word once."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

MAX_LAYERS = 50  # Each change adds one. At this many, all rows are indexed afresh.
MAX_CACHED_SEARCHES = 64
FIRST_ACCENT, LAST_ACCENT = "\u0300", "\u036f"  # Unicode's combining diacritical marks


def folded(text: str) -> str:
    """Remove letter case and accents, and spell the long s as s."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in decomposed if not FIRST_ACCENT <= char <= LAST_ACCENT)


class WordIndex:
    """An immutable index of the words in a catalogue's rows.

    It grows in layers, so that a change indexes only the changed documents. Each layer is paired
    with the catalogue row of each of its texts, or -1 for a text that is out of date.
    """

    def __init__(self, row_count: int, layers: Sequence[tuple[_Layer, np.ndarray]] = ()) -> None:
        self._row_count = row_count
        self._layers = layers
        self.contains = lru_cache(MAX_CACHED_SEARCHES)(self._contains)

    @cached_property
    def unindexed_rows(self) -> np.ndarray:
        """The rows that no layer covers."""
        is_indexed = self._as_mask([rows for _, rows in self._layers])
        return np.flatnonzero(~is_indexed)

    def adding(self, rows: np.ndarray, texts: Sequence[str]) -> WordIndex:
        """Make an index that also covers these rows, each of which has one text."""
        return WordIndex(self._row_count, [*self._layers, (_Layer(texts), rows)])

    def renumbered(self, new_row_of: np.ndarray, row_count: int) -> WordIndex:
        """Make the index of a changed catalogue. `new_row_of` has -1 for a row to forget."""
        if len(self._layers) >= MAX_LAYERS:
            return WordIndex(row_count)
        new_row_of = np.append(new_row_of, -1)  # so that a row which is -1 stays -1
        return WordIndex(row_count, [(layer, new_row_of[rows]) for layer, rows in self._layers])

    def _contains(self, fragment: str) -> np.ndarray:
        """Compute whether each row has a word that contains the fragment."""
        fragment = folded(fragment)
        return self._as_mask([rows[layer.texts_with(fragment)] for layer, rows in self._layers])

    def _as_mask(self, row_lists: list[np.ndarray]) -> np.ndarray:
        mask = np.zeros(self._row_count + 1, bool)  # The extra element absorbs the index -1.
        for rows in row_lists:
            mask[rows] = True
        return mask[:-1]


class _Layer:
    """The vocabulary of some texts, and a pair (text, word) for each distinct word of each text."""

    def __init__(self, texts: Sequence[str]) -> None:
        word_ids: dict[str, int] = {}
        ids_by_text = []
        for text in texts:
            words = set(folded(text).split())
            ids_by_text.append([word_ids.setdefault(word, len(word_ids)) for word in words])
        word_counts = [len(ids) for ids in ids_by_text]
        self._text_ids = np.repeat(np.arange(len(texts), dtype=np.int32), word_counts)
        self._word_ids = np.fromiter(chain.from_iterable(ids_by_text), np.int32, sum(word_counts))
        self._vocabulary = np.array(list(word_ids), np.dtypes.StringDType())

    def texts_with(self, fragment: str) -> np.ndarray:
        """List the texts that have a word with the fragment, once for each such word."""
        word_matches = np.strings.find(self._vocabulary, fragment) >= 0
        return self._text_ids[word_matches[self._word_ids]]
