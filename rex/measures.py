"""The statistic behind each descriptor: one value for each row of the readings."""

import numpy as np

from rex.instruments import lengths
from rex.instruments.coverage import STANDARD_PEN
from rex.instruments.orientation import ANGLES
from rex.instruments.patches import Lengths
from rex.readings import LEAN, RISE, Profiles, Readings, blurring

MM = 25.4  # to the inch
ROUND_BLUR = 6  # degrees. Without it, a short sample would look angular by chance.
PARALLEL = 0.2  # in tangents, about 11 degrees: the window for strokes that follow the slant
LEAST_LINE = 3  # sizes of line, about two letters
LEAST_SPACED_LINE = 15  # sizes of line, about three words
LEAST_SPACE = 0.3  # sizes. Less is a break within a word.
FURTHEST_LINE = 16  # sizes. More is a gap between paragraphs.
FEWEST_PLACES = 12  # along the lines, one to a size
STRAIGHT = 0.1  # sizes from the straight line

_ROUND_BLUR = blurring(ROUND_BLUR)


class UnmeasurableError(Exception):
    """The message is the reason, for the reader."""


def slant(readings: Profiles) -> np.ndarray:
    return np.degrees(np.arctan(readings.lean))


def roundness(readings: Profiles) -> np.ndarray:
    shares = readings.profiles @ _ROUND_BLUR
    return 100 * np.exp(-(shares * np.log(shares)).sum(axis=1)) / ANGLES


def density(readings: Readings) -> np.ndarray:
    if readings.steps.total < LEAST_LINE:
        raise UnmeasurableError("the writing forms no line")
    return readings.covered / STANDARD_PEN / readings.steps.counts.sum(axis=1)


def slant_regularity(readings: Profiles) -> np.ndarray:
    rising = readings.profiles * RISE
    window = np.exp(-0.5 * np.minimum(((LEAN - readings.lean[:, None]) / PARALLEL) ** 2, 60))
    return 100 * (rising * window).sum(axis=1) / rising.sum(axis=1)


def of_profiles(profiles: Profiles) -> dict[str, np.ndarray]:
    """The descriptors that need nothing else."""
    return {own.__name__: own(profiles) for own in (slant, roundness, slant_regularity)}


def size(readings: Readings) -> np.ndarray:
    if not readings.dpi:
        raise UnmeasurableError("the file does not give its resolution")
    return readings.sizes * readings.ink.size * MM / readings.dpi


def size_px(readings: Readings) -> np.ndarray:
    return readings.sizes * readings.ink.size * readings.reduction


def stroke_width(readings: Readings) -> np.ndarray:
    return 100 * readings.resampled(lengths.stroke_widths(readings.ink)).typical() / readings.sizes


def connectedness(readings: Readings) -> np.ndarray:
    return readings.resampled(lengths.joined_strokes(readings.ink)).typical() / readings.sizes


def word_spacing(readings: Readings) -> np.ndarray:
    spaces = Lengths.CENTRES > LEAST_SPACE
    steps = readings.steps
    if steps.total < LEAST_SPACED_LINE or steps.counts[0] @ spaces < 3 * LEAST_SPACE:
        raise UnmeasurableError("there are too few spaces along the lines")
    return steps.typical(spaces * np.sqrt(Lengths.CENTRES)) / readings.sizes


def line_spacing(readings: Readings) -> np.ndarray:
    distances = readings.resampled(lengths.line_distances(readings.ink))
    near = Lengths.CENTRES < FURTHEST_LINE
    if distances.counts[0] @ near < FEWEST_PLACES:
        raise UnmeasurableError("no line has another close below it")
    return distances.median(near) / readings.sizes


def straightness(readings: Readings) -> np.ndarray:
    wander = readings.resampled(lengths.line_wander(readings.ink))
    if wander.total < FEWEST_PLACES:
        raise UnmeasurableError("no line is longer than a few words")
    return 100 * wander.share_below(STRAIGHT)
