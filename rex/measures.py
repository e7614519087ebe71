"""The statistic behind each descriptor. `rex.descriptors` gives each formula in full.

Each function takes the readings of a page, and returns an array of shape (n_rows,) with one value
for each row of them. Row 0 is the page, and the others are its bootstrap resamples. A function
raises `UnmeasurableError` if the page lacks what it needs.
"""

import numpy as np

from rex.instruments import lengths
from rex.instruments.coverage import STANDARD_PEN
from rex.instruments.orientation import ANGLES
from rex.instruments.patches import LengthHistograms
from rex.readings import SLANT_TANGENTS, VERTICAL_PARTS, Profiles, Readings, blur_matrix, gaussian

MM_PER_INCH = 25.4
ROUNDNESS_BLUR = 6  # degrees. Without it, a short sample would look angular by chance.
REGULARITY_WINDOW = 0.2  # in tangents, about 11 degrees, within which a stroke follows the slant
MIN_LINE_FOR_DENSITY = 3  # sizes of line, about two letters
MIN_LINE_FOR_SPACING = 15  # sizes of line, about three words
MIN_SPACE = 0.3  # sizes. Less is a break within a word.
MIN_TOTAL_SPACE = 3 * MIN_SPACE  # sizes, in all the spaces of a page together
MAX_LINE_DISTANCE = 16  # sizes. More is a gap between paragraphs.
MIN_LINE_NODES = 12  # places along the lines, which are one size apart
MAX_WANDER = 0.1  # sizes from the straight line, within which a line counts as straight

_ROUNDNESS_BLUR_MATRIX = blur_matrix(ROUNDNESS_BLUR)


class UnmeasurableError(Exception):
    """A descriptor has no value on this page. The message gives the reason to the user."""


def slant(readings: Profiles) -> np.ndarray:
    """Measure the commonest lean of upright strokes, in degrees, positive to the right."""
    return readings.slant


def roundness(readings: Profiles) -> np.ndarray:
    """Measure the perplexity of the orientation profile, in per cent of all directions."""
    shares = readings.profiles @ _ROUNDNESS_BLUR_MATRIX
    entropy = -(shares * np.log(shares)).sum(axis=1)
    return 100 * np.exp(entropy) / ANGLES


def density(readings: Readings) -> np.ndarray:
    """Measure the length of stroke in each length of line, from what a standard pen would cover."""
    if readings.steps.total < MIN_LINE_FOR_DENSITY:
        raise UnmeasurableError("the writing forms no line")
    stroke_length = readings.covered_area / STANDARD_PEN
    line_length = readings.steps.counts.sum(axis=1)
    return stroke_length / line_length


def slant_regularity(readings: Profiles) -> np.ndarray:
    """Measure how much of the upright stroke follows the slant, in per cent."""
    upright = readings.profiles * VERTICAL_PARTS
    window = gaussian(SLANT_TANGENTS - readings.slant_tangent[:, None], REGULARITY_WINDOW)
    return 100 * (upright * window).sum(axis=1) / upright.sum(axis=1)


def of_profiles(profiles: Profiles) -> dict[str, np.ndarray]:
    """Measure the descriptors that need nothing but orientation profiles, by their names."""
    return {
        "slant": slant(profiles),
        "roundness": roundness(profiles),
        "slant_regularity": slant_regularity(profiles),
    }


def size(readings: Readings) -> np.ndarray:
    """Measure the size of the writing, in millimetres."""
    if not readings.dpi:
        raise UnmeasurableError("the file does not give its resolution")
    return readings.relative_sizes * readings.ink.size * MM_PER_INCH / readings.dpi


def size_px(readings: Readings) -> np.ndarray:
    """Measure the size of the writing, in pixels of the file."""
    return readings.relative_sizes * readings.ink.size * readings.reduction


def stroke_width(readings: Readings) -> np.ndarray:
    """Measure the width of the pen's trace, in per cent of the size."""
    widths = readings.resampled(lengths.stroke_widths(readings.ink))
    return 100 * widths.geometric_mean() / readings.relative_sizes


def connectedness(readings: Readings) -> np.ndarray:
    """Measure how far the pen travels up and down in one connected component, in sizes."""
    travel = readings.resampled(lengths.joined_strokes(readings.ink))
    return travel.geometric_mean() / readings.relative_sizes


def word_spacing(readings: Readings) -> np.ndarray:
    """Measure the typical space between two words, in sizes."""
    steps = readings.steps
    is_space = LengthHistograms.CENTRES > MIN_SPACE
    if steps.total < MIN_LINE_FOR_SPACING or steps.counts[0] @ is_space < MIN_TOTAL_SPACE:
        raise UnmeasurableError("there are too few spaces along the lines")
    # The steps are weighted by length already, so a space counts by its length to the power 1.5.
    weights = np.where(is_space, np.sqrt(LengthHistograms.CENTRES), 0)
    return steps.geometric_mean(weights) / readings.relative_sizes


def line_spacing(readings: Readings) -> np.ndarray:
    """Measure the median distance from one line to the next, in sizes."""
    distances = readings.resampled(lengths.line_distances(readings.ink))
    is_near = LengthHistograms.CENTRES < MAX_LINE_DISTANCE
    if distances.counts[0] @ is_near < MIN_LINE_NODES:
        raise UnmeasurableError("no line has another close below it")
    return distances.median_below(MAX_LINE_DISTANCE) / readings.relative_sizes


def straightness(readings: Readings) -> np.ndarray:
    """Measure how much of the lines keeps close to a straight course, in per cent."""
    wander = readings.resampled(lengths.line_wander(readings.ink))
    if wander.total < MIN_LINE_NODES:
        raise UnmeasurableError("no line is longer than a few words")
    return 100 * wander.share_below(MAX_WANDER)
