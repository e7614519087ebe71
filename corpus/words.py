"""An index from words to documents, so that a search reads each different word once."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

Column = tuple[Sequence[str], np.ndarray | None]  # texts, and each row's text if they are shared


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
    def __init__(self, columns: Sequence[Column]) -> None:
        numbers: dict[str, int] = {}
        self._columns = []
        for texts, codes in columns:
            own = [
                [numbers.setdefault(word, len(numbers)) for word in {*folded(text).split()}]
                for text in texts
            ]
            holders = np.repeat(np.arange(len(own), dtype=np.int32), [*map(len, own)])
            words = np.fromiter((word for every in own for word in every), np.int32, len(holders))
            self._columns.append((words, holders, len(own), codes))
        self._vocabulary = np.array(list(numbers), np.dtypes.StringDType())
        self.having = lru_cache(64)(self._having)

    def _having(self, part: str) -> np.ndarray:
        """Whether each row has a word that holds this."""
        hits, found = np.strings.find(self._vocabulary, folded(part)) >= 0, []
        for words, holders, count, codes in self._columns:
            (texts := np.zeros(count, bool))[holders[hits[words]]] = True
            found.append(texts if codes is None else texts[codes])
        return np.logical_or.reduce(found)
