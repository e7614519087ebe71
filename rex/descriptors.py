"""Every descriptor, declared once. Pages, API, commands and exports all follow from this dict."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rex import measures
from rex.readings import Readings
from rex.synthetic import Style


@dataclass(frozen=True)
class Descriptor:
    """A measure of handwriting that has an everyday name, with all that Rex says about it.

    Attributes
    ----------
    label : str
        Its name on screen.
    unit : str
        The unit as it is written after a number, with any space before it.
    unit_words : str
        The unit spelled out.
    decimals : int
        How many decimals are shown.
    words : tuple of str
        Words for the parts of its range, from low to high.
    bounds : tuple of float
        The values at which one word gives way to the next.
    superlatives : tuple of str
        Words for the lowest and the highest of a collection.
    extremes : tuple of str
        Phrases for a low and a high value, which follow "1 writer in 40".
    meaning : str
        What it measures, in plain words.
    formula : str
        How it is computed.
    examples : tuple of Style
        Synthetic hands at the low and the high extreme.
    measure : callable
        Its function in `rex.measures`.
    depends_on_resolution : bool
        Whether another scan of the same page, at another resolution, has another value.
    """

    label: str
    unit: str
    unit_words: str
    decimals: int
    words: tuple[str, ...]
    bounds: tuple[float, ...]
    superlatives: tuple[str, str]
    extremes: tuple[str, str]
    meaning: str
    formula: str
    examples: tuple[Style, Style]
    measure: Callable[[Readings], np.ndarray]
    depends_on_resolution: bool = False

    def in_words(self, value: float) -> str:
        """Describe a value in plain words, such as "leans right"."""
        return self.words[bisect(self.bounds, value)]

    def in_figures(self, value: float) -> str:
        """Write a value with its unit and a true minus sign, such as "−3.5°"."""
        rounded = round(value, self.decimals) + 0.0  # Adding zero turns -0.0 into 0.0.
        return f"{rounded:.{self.decimals}f}{self.unit}".replace("-", "−")


_SIZE_WORDS = ("very small", "small", "medium", "large", "very large")
_SIZE_MEANING = "How far the pen usually travels up or down before it turns: about a small letter."
_SIZE_FORMULA = (
    "The contour is cut at every top and bottom, and each height is corrected by the width of the "
    "pen. The size is the mode of these heights on a logarithmic scale, each weighted by itself. "
)

DESCRIPTORS: dict[str, Descriptor] = {
    "slant": Descriptor(
        label="Slant",
        unit="°",
        unit_words="degrees from upright, positive to the right",
        decimals=1,
        words=("leans far left", "leans left", "upright", "leans right", "leans far right"),
        bounds=(-15, -5, 5, 25),
        superlatives=("furthest left", "furthest right"),
        extremes=("leans this far left", "leans this far right"),
        meaning="The direction in which most upright strokes lean.",
        formula=(
            "arctan t, for the t that maximises Σ p(θ) · sin θ · exp(−(cot θ − t)² / (2 · 0.35²)), "
            "where p is the orientation profile."
        ),
        examples=(Style(slant=-25), Style(slant=38)),
        measure=measures.slant,
    ),
    "roundness": Descriptor(
        label="Roundness",
        unit="%",
        unit_words="per cent of all directions in use",
        decimals=1,
        words=("very angular", "angular", "rounded", "very round"),
        bounds=(70, 82, 93),
        superlatives=("most angular", "roundest"),
        extremes=("is this angular", "is this round"),
        meaning="How evenly the strokes use all directions. Circles score 100%.",
        formula=(
            "100 · exp(H) / 180, where H = −Σ p(θ) · ln p(θ) is the entropy of the orientation "
            "profile, blurred by 6°."
        ),
        examples=(Style(angularity=1, width=0.7), Style(joined=False, slant=0, width=1.25)),
        measure=measures.roundness,
    ),
    "density": Descriptor(
        label="Density",
        unit="×",
        unit_words="length of stroke to each length of line",
        decimals=2,
        words=("very airy", "airy", "evenly filled", "dense", "cramped"),
        bounds=(1.55, 1.85, 2.3, 2.65),
        superlatives=("airiest", "most cramped"),
        extremes=("writes this airily", "is this cramped"),
        meaning="How much stroke is packed into a length of line, whatever the pen.",
        formula=(
            "A / (0.4 · L). A is the area that the writing covers when it is redrawn with a pen "
            "0.4 sizes broad, and L is the length of its lines, spaces included."
        ),
        examples=(Style(width=1.6, word_space=2.4), Style(width=0.55, word_space=0.7)),
        measure=measures.density,
    ),
    "slant_regularity": Descriptor(
        label="Regularity of slant",
        unit="%",
        unit_words="per cent of upright stroke that follows the slant",
        decimals=1,
        words=("very changeable", "changeable", "fairly regular", "regular", "very regular"),
        bounds=(26, 32, 41, 48),
        superlatives=("most changeable", "most regular"),
        extremes=("varies the slant this much", "is this regular"),
        meaning="How closely the upright strokes keep to one direction.",
        formula="100 · Σ p(θ) · sin θ · exp(−(cot θ − tan slant)² / (2 · 0.2²)) / Σ p(θ) · sin θ.",
        examples=(Style(wobble=20), Style(wobble=0)),
        measure=measures.slant_regularity,
    ),
    "size": Descriptor(
        label="Size",
        unit=" mm",
        unit_words="millimetres",
        decimals=2,
        words=_SIZE_WORDS,
        bounds=(1.5, 2.1, 3.4, 4.8),
        superlatives=("smallest", "largest"),
        extremes=("writes this small", "writes this large"),
        meaning=_SIZE_MEANING,
        formula=_SIZE_FORMULA + "The resolution of the scan turns it into millimetres.",
        examples=(Style(size=15), Style(size=48)),
        measure=measures.size,
    ),
    "size_px": Descriptor(
        label="Size in pixels",
        unit=" px",
        unit_words="pixels of the scan",
        decimals=1,
        words=_SIZE_WORDS,
        bounds=(12, 22, 40, 60),
        superlatives=("smallest", "largest"),
        extremes=("writes this small", "writes this large"),
        meaning=_SIZE_MEANING + " It compares only scans of one resolution.",
        formula=_SIZE_FORMULA + "Other lengths are given in this unit, the size.",
        examples=(Style(size=15), Style(size=48)),
        measure=measures.size_px,
        depends_on_resolution=True,
    ),
    "stroke_width": Descriptor(
        label="Stroke width",
        unit="%",
        unit_words="per cent of the size",
        decimals=1,
        words=("very fine", "fine", "medium", "heavy", "very heavy"),
        bounds=(9, 12, 20, 30),
        superlatives=("finest", "heaviest"),
        extremes=("has so fine a stroke", "has so heavy a stroke"),
        meaning="How broad the trace of the pen is, for the size of the writing.",
        formula=(
            "100 · 2 · area / (outline · size) for each piece of ink, averaged geometrically, with "
            "the outlines as weights."
        ),
        examples=(Style(pen=0.07), Style(pen=0.3)),
        measure=measures.stroke_width,
    ),
    "connectedness": Descriptor(
        label="Connectedness",
        unit=" strokes",
        unit_words="strokes up or down in one piece of ink",
        decimals=1,
        words=("print", "mostly print", "mixed", "cursive", "fully joined"),
        bounds=(2.3, 3.2, 4.8, 8),
        superlatives=("most like print", "most cursive"),
        extremes=("joins this little", "joins this much"),
        meaning="Print or cursive: how many strokes are joined before the ink breaks off.",
        formula=(
            "The pen's travel up and down in each piece of ink, in sizes, averaged geometrically, "
            "with the same travel as weights."
        ),
        examples=(Style(joined=False), Style(joined=True)),
        measure=measures.connectedness,
    ),
    "word_spacing": Descriptor(
        label="Word spacing",
        unit=" sizes",
        unit_words="sizes",
        decimals=2,
        words=("very close", "close", "medium", "wide", "very wide"),
        bounds=(0.85, 1.25, 2.1, 3),
        superlatives=("closest", "widest"),
        extremes=("sets words this close", "sets words this far apart"),
        meaning="The usual space between two words.",
        formula=(
            "The geometric mean of the blanks from 0.3 to 8 sizes long in the middle of each line, "
            "seen along the slant. A blank counts by its length to the power 1.5."
        ),
        examples=(Style(word_space=0.6), Style(word_space=3.6)),
        measure=measures.word_spacing,
    ),
    "line_spacing": Descriptor(
        label="Line spacing",
        unit=" sizes",
        unit_words="sizes",
        decimals=2,
        words=("very close", "close", "medium", "wide", "very wide"),
        bounds=(2.5, 3.3, 5.5, 7.5),
        superlatives=("closest", "widest"),
        extremes=("sets lines this close", "sets lines this far apart"),
        meaning="The usual distance from one line to the next.",
        formula="The median distance, up to 16 sizes, from the middle of a line to the one below.",
        examples=(Style(line_space=2.8), Style(line_space=6.5)),
        measure=measures.line_spacing,
    ),
    "straightness": Descriptor(
        label="Straightness of lines",
        unit="%",
        unit_words="per cent of line that keeps straight",
        decimals=0,
        words=("very wavy", "wavy", "fairly straight", "straight"),
        bounds=(35, 52, 78),
        superlatives=("waviest", "straightest"),
        extremes=("has lines this wavy", "has lines this straight"),
        meaning="How well the lines keep their course. A line may climb and still be straight.",
        formula=(
            "The share of places along the middles of the lines that lie within 0.1 sizes of the "
            "straight line that fits each best."
        ),
        examples=(Style(waviness=0.6), Style(waviness=0)),
        measure=measures.straightness,
    ),
}

# The descriptors that can be compared between any two scans. The others say more about the scanner
# than about the writer.
COMPARABLE_DESCRIPTORS = {
    name: descriptor
    for name, descriptor in DESCRIPTORS.items()
    if not descriptor.depends_on_resolution
}

PUBLISHED_FIELDS = (
    "label",
    "unit",
    "unit_words",
    "decimals",
    "words",
    "bounds",
    "superlatives",
    "meaning",
    "formula",
)


def declarations() -> dict[str, dict[str, Any]]:
    """Return the `PUBLISHED_FIELDS` of each descriptor, by its name, ready to be sent as JSON."""
    return {
        name: {field: getattr(descriptor, field) for field in PUBLISHED_FIELDS}
        for name, descriptor in DESCRIPTORS.items()
    }
