"""Choose the leaves of a manifest by ranges that a person has typed, such as 1-20,33r-35v."""

import re

from corpus.catalogue.folios import folio_in
from corpus.iiif.manifests import Leaf
from rex.errors import InputError

BETWEEN_RANGES = "[,;]"
BETWEEN_ENDS = "(?i)[-–—]| to "
MAX_POSITION_DIGITS = 8  # A longer number is not taken for a position.


def choose_leaves(leaves: list[Leaf], typed: str) -> list[Leaf]:
    """Return the leaves within the typed ranges, in order, or all of them if nothing was typed.

    A bare number is a position in the manifest, and anything else is a label or a folio. A range
    that lacks an end runs to the first or the last leaf.
    """
    ranges = _RangeParser(leaves).parse(typed)
    chosen = [leaf for leaf in leaves if not ranges or _is_within(leaf.position, ranges)]
    if not chosen:
        raise InputError(
            f"The manifest has {len(leaves)} leaves, and none is among {typed or 'them'}."
        )
    return chosen


def _is_within(position: int, ranges: list[range]) -> bool:
    return any(position in positions for positions in ranges)


class _RangeParser:
    def __init__(self, leaves: list[Leaf]) -> None:
        self.leaves = leaves
        # Of several leaves with one label, the first is meant.
        self.position_by_label = {leaf.label.casefold(): leaf.position for leaf in reversed(leaves)}

    def parse(self, typed: str) -> list[range]:
        ranges = []
        for part in self._split(typed, BETWEEN_RANGES):
            if not part:
                continue
            ends = self._split(part, BETWEEN_ENDS, maxsplit=1)
            start = self._position(ends[0] or "1")
            end = self._position(ends[-1] or str(len(self.leaves)))
            ranges.append(range(min(start, end), max(start, end) + 1))
        return ranges

    def _split(self, text: str, separator: str, maxsplit: int = 0) -> list[str]:
        """Split a text, unless it is a label, which may have a comma or a dash of its own."""
        has_letters = any(map(str.isalpha, text))
        if has_letters and text.strip().casefold() in self.position_by_label:
            return [text.strip()]
        return [part.strip() for part in re.split(separator, text, maxsplit=maxsplit)]

    def _position(self, name: str) -> int:
        if name.isdecimal() and len(name) <= MAX_POSITION_DIGITS and int(name) > 0:
            return int(name)
        if name.casefold() in self.position_by_label:
            return self.position_by_label[name.casefold()]
        # With two numbers it may be a range, of which only the first leaf would be taken.
        has_one_number = len(re.findall(r"\d+", name)) == 1
        if has_one_number and (folio := folio_in(name)):
            for leaf in self.leaves:
                if folio == folio_in(leaf.label):
                    return leaf.position
        raise InputError(
            f"No leaf is labelled {name}. Give positions such as 1-20, or folios such as 3r-9v."
        )
