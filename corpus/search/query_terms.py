"""The phrases that speak of descriptors: their own words, and other ways to say them."""

import math
from collections import defaultdict
from dataclasses import dataclass

from rex.descriptors import COMPARABLE_DESCRIPTORS, DESCRIPTORS

NAMES = {
    own.label.lower(): name for name, own in DESCRIPTORS.items() if name in COMPARABLE_DESCRIPTORS
} | {
    "regularity": "slant_regularity",
    "strokes": "stroke_width",
    "stroke": "stroke_width",
    "pen": "stroke_width",
    "words": "word_spacing",
    "lines": "line_spacing",
    "straightness": "straightness",
    "letters": "size",
}
SPELLINGS = {  # Each word is read as the other.
    **dict.fromkeys(
        ["lean", "leaning", "slanted", "slanting", "slants", "sloping", "sloped"], "leans"
    ),
    **dict.fromkeys(["extremely", "really", "highly", "strongly"], "very"),
    "round": "rounded",
    "pointed": "angular",
    "spiky": "angular",
    "vertical": "upright",
    "big": "large",
    "bigger": "larger",
    "tiny": "small",
    "thin": "fine",
    "thinner": "finer",
    "thick": "heavy",
    "thicker": "heavier",
    "joined": "cursive",
    "connected": "cursive",
    "printed": "print",
    "irregular": "changeable",
    "widely": "wide",
    "closely": "close",
    "narrow": "close",
    "leftward": "left",
    "rightward": "right",
}
COMPARATIVES = {
    "rounder": "rounded",
    "denser": "dense",
    "airier": "airy",
    "larger": "large",
    "smaller": "small",
    "finer": "fine",
    "heavier": "heavy",
    "wider": "wide",
    "closer": "close",
    "straighter": "straight",
    "wavier": "wavy",
}


@dataclass(frozen=True)
class Sense:
    descriptor: str
    low: float = -math.inf
    high: float = math.inf
    ranks: bool = False  # a superlative, which orders and does not filter

    @property
    def side(self) -> int:
        """1 for the upper end of the scale, -1 for the lower, and 0 for its middle."""
        return math.isinf(self.high) - math.isinf(self.low)


def tokens(phrase: str) -> tuple[str, ...]:
    return tuple(SPELLINGS.get(word, word) for word in phrase.split())


def _senses() -> dict[tuple[str, ...], list[Sense]]:
    """A word on one side of a scale takes in the stronger words beyond it."""
    found = defaultdict(list)
    for name in dict.fromkeys(NAMES.values()):
        own = DESCRIPTORS[name]
        edges, middle = (-math.inf, *own.bounds, math.inf), (len(own.words) - 1) / 2
        for at, word in enumerate(own.words):
            sense = Sense(
                name,
                -math.inf if at < middle else edges[at],
                math.inf if at > middle else edges[at + 1],
            )
            others = {
                word.replace("leans ", ""),
                word.replace("leans far", "very leans"),
                word.replace("leans far", "very"),
            }
            for phrase in {tokens(one) for one in (word, *others)}:
                found[phrase].append(sense)
        found[tokens(own.superlatives[0])].append(Sense(name, high=0, ranks=True))
        found[tokens(own.superlatives[1])].append(Sense(name, low=0, ranks=True))
    for word, like in (
        ("very dense", "cramped"),
        ("very cramped", "cramped"),
        ("densest", "most cramped"),
    ):
        found[tokens(word)] = found[tokens(like)]
    found[tokens("very straight")] = found[tokens("straight")]
    return dict(found)


SENSES = _senses()
