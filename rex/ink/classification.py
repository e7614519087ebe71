"""Classify each connected component as handwriting or something else, by its appearance."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from rex.errors import NoHandwritingError
from rex.ink.components import Components
from rex.ink.median import weighted_median
from rex.ink.threshold import CELL, MAX_REQUIRED_CONTRAST, MIN_CONTRAST, Marks

# In this module, a "height" is that of a typical component: `InkEstimate.height`.
MIN_GRAIN_MULTIPLE = 3.6  # The darkest point of a stroke has this many times the paper's grain.
MIN_AREA = 8  # px. Nothing smaller has a direction.
# A component counts for no more than this share of the page's longer side in the first estimate, so
# that one frame or picture cannot outvote the words.
MAX_VOTE = 1 / 8
MIN_RELATIVE_CONTRAST = 0.3  # of the contrast of the page's typical ink
# A mark with less than this share of the contrast of the ink around it is the other side of the
# leaf showing through.
MIN_LOCAL_CONTRAST = 0.55
NEIGHBOURHOOD = 2.0  # heights: the standard deviation of the area that counts as "around"
MIN_NEIGHBOURHOOD_CELL = 8  # px
MAX_NEIGHBOUR_LENGTH = 6  # heights. A longer component counts for no more in its neighbourhood.
MAX_SPECK = 1.6  # pen widths, in both directions. The dot of an i is about this large.
MIN_BLOT_PENS = 2.8  # A blot is thicker than this many pen widths,
MIN_BLOT_HEIGHTS = 0.25  # and than this many heights.
# A sliver is what is left of a rule, a fold or an edge.
MIN_SLIVER_ASPECT = 14  # It is this many times as long as it is wide,
MIN_SLIVER_HEIGHTS = 2.5  # and longer than this many heights.
EVEN_PAPER_RADIUS = 0.8  # heights. Within this distance of writing, the paper keeps
MIN_PAPER_EVENNESS = 0.78  # this share of its brightness.


class Kind(IntEnum):
    """What a mark was taken for. In a picture of kinds, 0 is paper."""

    WRITING = 1
    RULING = 2
    FAINT = 3
    PICTURE = 4
    PRINT = 5


@dataclass(frozen=True)
class InkEstimate:
    """A first estimate of the writing, from the components that are clearly ink.

    Attributes
    ----------
    contrast : float
        The typical peak contrast with the paper, up to 255.
    pen : float
        The typical width of a stroke, in pixels.
    height : float
        The typical height of a component, in pixels.
    """

    contrast: float
    pen: float
    height: float


def estimate_ink(marks: Marks, components: Components) -> InkEstimate:
    """Take weighted medians of the visible components, where long and dark ones count for most.

    Raises
    ------
    NoHandwritingError
        If no component is visible.
    """
    labels = np.flatnonzero(is_visible(marks, components))
    if not len(labels):
        raise NoHandwritingError("it is blank")
    peaks = components.peak_contrast[labels]
    weights = np.minimum(components.length[labels], MAX_VOTE * max(marks.mask.shape)) * peaks
    contrast = weighted_median(peaks, weights)
    weights = np.where(peaks >= MIN_LOCAL_CONTRAST * contrast, weights, 0)
    return InkEstimate(
        contrast=contrast,
        pen=weighted_median(components.thickness[labels], weights),
        height=weighted_median(components.height[labels], weights),
    )


def classify_components(marks: Marks, components: Components, estimate: InkEstimate) -> np.ndarray:
    """Tell handwriting from blots, slivers, the rim of the leaf, specks and show-through.

    Returns
    -------
    (n_components,) ndarray of uint8
        The `Kind` of each component. Print is not recognised here.
    """
    kinds = np.full(len(components), Kind.WRITING, np.uint8)
    visible = is_visible(marks, components)
    long_side = np.maximum(components.width, components.height)
    short_side = np.minimum(components.width, components.height)

    min_blot = max(MIN_BLOT_PENS * estimate.pen, MIN_BLOT_HEIGHTS * estimate.height)
    kinds[components.thickness > min_blot] = Kind.PICTURE

    is_narrow = long_side > MIN_SLIVER_ASPECT * short_side
    is_long = long_side > MIN_SLIVER_HEIGHTS * estimate.height
    kinds[is_narrow & is_long] = Kind.RULING

    candidates = np.flatnonzero((kinds == Kind.WRITING) & visible)
    on_uneven_paper = _is_on_uneven_paper(marks, components, candidates, estimate)
    kinds[candidates[on_uneven_paper]] = Kind.PICTURE

    is_speck = long_side < MAX_SPECK * estimate.pen
    is_faint = components.peak_contrast < MIN_RELATIVE_CONTRAST * estimate.contrast
    kinds[is_speck | is_faint | ~visible] = Kind.FAINT

    candidates = np.flatnonzero(kinds == Kind.WRITING)
    local_contrast = _local_ink_contrast(components, candidates, estimate)
    shows_through = components.peak_contrast[candidates] < MIN_LOCAL_CONTRAST * local_contrast
    kinds[candidates[shows_through]] = Kind.FAINT
    return kinds


def is_visible(marks: Marks, components: Components) -> np.ndarray:
    """Find the components that are large and dark enough to stand out from the paper's grain.

    Returns
    -------
    (n_components,) ndarray of bool
    """
    above_grain = min(MIN_GRAIN_MULTIPLE * marks.grain, MAX_REQUIRED_CONTRAST)
    required_contrast = max(255 * MIN_CONTRAST, above_grain)
    return (components.peak_contrast >= required_contrast) & (components.area >= MIN_AREA)


def _is_on_uneven_paper(
    marks: Marks, components: Components, labels: np.ndarray, estimate: InkEstimate
) -> np.ndarray:
    """Find which of `labels` lie where the paper changes: at the rim of a leaf or a painting."""
    radius = int(EVEN_PAPER_RADIUS * estimate.height / CELL) + 2
    rows, columns = marks.paper.shape
    row = (components.top + components.bottom)[labels] // (2 * CELL)
    column = (components.left + components.right)[labels] // (2 * CELL)
    brightness = np.array(
        [
            marks.paper[(row + down).clip(0, rows - 1), (column + right).clip(0, columns - 1)]
            for down, right in ((0, 0), (-radius, 0), (radius, 0), (0, -radius), (0, radius))
        ]
    )
    return brightness.min(axis=0) < MIN_PAPER_EVENNESS * brightness.max(axis=0)


def _local_ink_contrast(
    components: Components, labels: np.ndarray, estimate: InkEstimate
) -> np.ndarray:
    """Average the contrast of the ink around each of `labels`. Darker ink counts for more."""
    if not len(labels):
        return np.empty(0)
    cell_side = max(estimate.height, MIN_NEIGHBOURHOOD_CELL)
    row = ((components.top + components.bottom)[labels] / (2 * cell_side)).astype(np.int32)
    column = ((components.left + components.right)[labels] / (2 * cell_side)).astype(np.int32)
    shape = (row.max() + 1, column.max() + 1)
    cell = row * shape[1] + column

    def local_sum(values: np.ndarray) -> np.ndarray:
        grid = np.bincount(cell, values, np.prod(shape)).reshape(shape)
        return cv2.GaussianBlur(grid, (0, 0), NEIGHBOURHOOD).ravel()[cell]

    peaks = components.peak_contrast[labels].astype(float)
    lengths = np.minimum(components.length[labels], MAX_NEIGHBOUR_LENGTH * estimate.height)
    weights = lengths * peaks**2
    return np.minimum(local_sum(weights * peaks) / local_sum(weights), estimate.contrast)
