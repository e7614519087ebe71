"""The vocabulary of questions: the words of each descriptor's scale, and their synonyms."""

import math
from collections import defaultdict
from dataclasses import dataclass

from rex.descriptors import COMPARABLE_DESCRIPTORS, DESCRIPTORS

# Words that may occur in a question and mean nothing to it.
STOP_WORDS = set(
    "a an the with that which is are it its of in from by at to for me show find all any "  # noqa: SIM905
    "page pages document documents hand hands writing handwriting script written dated does do "
    "quite rather fairly somewhat first spaced spacing set than this one degree degrees".split()
)
NEGATIONS = {"not", "no", "non", "without", "except", "never", "neither", "hardly", "excluding"}
DEGREES = {"more": 1, "further": 1, "most": 1, "less": -1, "least": -1}

# The descriptor that each phrase names.
DESCRIPTOR_NAMES = {
    descriptor.label.lower(): name
    for name, descriptor in DESCRIPTORS.items()
    if name in COMPARABLE_DESCRIPTORS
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
# Each key is read as its value.
SYNONYMS = {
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
# The plain form of each comparative.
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
# Each of these phrases has the senses of another.
EQUIVALENT_PHRASES = {
    "very dense": "cramped",
    "very cramped": "cramped",
    "densest": "most cramped",
    "very straight": "straight",
}


@dataclass(frozen=True)
class Sense:
    """One meaning of a phrase: a range of one descriptor's values."""

    descriptor: str
    low: float = -math.inf
    high: float = math.inf
    is_superlative: bool = False  # A superlative ranks the documents, and does not filter them.

    @property
    def side(self) -> int:
        """1 for the upper end of the scale, -1 for the lower end, and 0 for its middle."""
        if math.isinf(self.high) == math.isinf(self.low):
            return 0
        return 1 if math.isinf(self.high) else -1


def tokens(phrase: str) -> tuple[str, ...]:
    """Split a phrase into words, and replace each synonym by the scale's word."""
    return tuple(SYNONYMS.get(word, word) for word in phrase.split())


def is_query_term(token: str) -> bool:
    """Whether a word belongs to the vocabulary of questions, and so is not to be searched for."""
    grammar = {*COMPARATIVES, *NEGATIONS, *DEGREES, "like", "before", "after"}
    return token in grammar or any(token in phrase for phrase in SENSES)


def _wordings(scale_word: str) -> set[tuple[str, ...]]:
    """List the ways to say one step of a scale: "leans far left" is also "very left"."""
    wordings = (
        scale_word,
        scale_word.replace("leans ", ""),
        scale_word.replace("leans far", "very leans"),
        scale_word.replace("leans far", "very"),
    )
    return {tokens(wording) for wording in wordings}


def _build_senses() -> dict[tuple[str, ...], list[Sense]]:
    """Map the tokens of each known phrase to its senses.

    A word on one side of a scale includes the stronger words beyond it, so that "rounded" also
    finds what is very rounded.
    """
    senses = defaultdict(list)
    for name in dict.fromkeys(DESCRIPTOR_NAMES.values()):
        descriptor = DESCRIPTORS[name]
        edges = (-math.inf, *descriptor.bounds, math.inf)
        middle_step = (len(descriptor.words) - 1) / 2
        for step, word in enumerate(descriptor.words):
            low = -math.inf if step < middle_step else edges[step]
            high = math.inf if step > middle_step else edges[step + 1]
            for phrase in _wordings(word):
                senses[phrase].append(Sense(name, low, high))
        # The finite end only tells a superlative's side.
        lowest, highest = descriptor.superlatives
        senses[tokens(lowest)].append(Sense(name, high=0, is_superlative=True))
        senses[tokens(highest)].append(Sense(name, low=0, is_superlative=True))
    for wording, equivalent in EQUIVALENT_PHRASES.items():
        senses[tokens(wording)] = senses[tokens(equivalent)]
    return dict(senses)


SENSES = _build_senses()
