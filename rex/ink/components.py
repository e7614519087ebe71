"""Connected components of ink, which the site calls pieces of ink.

They are run-length encoded, because a page has fifty times fewer horizontal runs than pixels.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rex.ink.threshold import CELL, Marks
from rex.kernel import kernel

# The columns of `Components.runs`.
RUN_Y, RUN_START, RUN_STOP, RUN_LABEL = range(4)
# The rows of the table that `_measure_components` fills, in the order of `Components`' fields.
_LEFT, _TOP, _RIGHT, _BOTTOM, _AREA, _RUN_COUNT, _OVERLAP, _PEAK_CONTRAST = range(8)
_STATISTICS = 8
_WORD = 8  # bytes that are tested at once when a row is searched for edges


@dataclass(frozen=True)
class Components:
    """The 8-connected components of a mask. A component's label is its index in each array.

    Attributes
    ----------
    runs : (n_runs, 4) ndarray of int32
        The y, first x, end x and label of each run, in raster order. Ends are exclusive.
    left, top, right, bottom : (n_components,) ndarray of int32
        The bounding boxes, in pixels. `right` and `bottom` are exclusive.
    area : (n_components,) ndarray of int32
        The number of pixels.
    run_count : (n_components,) ndarray of int32
        The number of runs.
    overlap : (n_components,) ndarray of int32
        The number of pixels that have ink straight above them.
    peak_contrast : (n_components,) ndarray of int32
        The highest contrast with the paper, up to 255.
    """

    runs: np.ndarray
    left: np.ndarray
    top: np.ndarray
    right: np.ndarray
    bottom: np.ndarray
    area: np.ndarray
    run_count: np.ndarray
    overlap: np.ndarray
    peak_contrast: np.ndarray

    def __len__(self) -> int:
        return len(self.area)

    @cached_property
    def width(self) -> np.ndarray:
        """The width of each bounding box, in pixels."""
        return self.right - self.left

    @cached_property
    def height(self) -> np.ndarray:
        """The height of each bounding box, in pixels."""
        return self.bottom - self.top

    @cached_property
    def crack_count(self) -> np.ndarray:
        """The number of sides of pixels that lie between each component and the paper."""
        return 2 * (self.run_count + self.area - self.overlap)

    @cached_property
    def length(self) -> np.ndarray:
        """Half of each perimeter, which for a stroke is its length, in pixels."""
        # Averaged over all directions, a staircase of cracks is 4 / pi times as long as its edge.
        return self.crack_count / 2 * (np.pi / 4)

    @cached_property
    def thickness(self) -> np.ndarray:
        """The mean width of each component's strokes, in pixels."""
        return self.area / self.length

    def paint(self, values: np.ndarray, image: np.ndarray) -> None:
        """Write each component's value over its pixels, except where the value is 0.

        Parameters
        ----------
        values : (n_components,) ndarray of bool or uint8
        image : (height, width) ndarray of uint8
            It is changed in place.
        """
        _paint(self.runs, values.astype(np.uint8), image)


def find_components(marks: Marks) -> Components:
    """Label and measure the 8-connected components of a binarised page, in raster order."""
    runs = _find_runs(marks.mask)
    count = _label_runs(runs)
    table = np.zeros((_STATISTICS, count), np.int32)
    _measure_components(runs, marks.contrast, table)
    return Components(runs, *table)


@kernel
def _find_runs(mask: np.ndarray) -> np.ndarray:
    """Return the runs of a mask whose border is empty. Their labels are left unset."""
    height, width = mask.shape
    run_count = 0
    for y in range(height):
        pixels, previous_pixels = mask[y, 1:], mask[y, :-1]
        starts_in_row = np.int32(0)
        for x in range(width - 1):
            starts_in_row += np.int32(pixels[x] > previous_pixels[x])
        run_count += int(starts_in_row)

    runs = np.empty((run_count, 4), np.int32)
    edges = np.empty(width + _WORD, np.int32)
    is_edge = np.zeros((width + _WORD - 1) // _WORD * _WORD, np.uint8)
    words = is_edge.view(np.uint64)
    run = 0
    for y in range(height):
        pixels, previous_pixels = mask[y, 1:], mask[y, :-1]
        for x in range(width - 1):
            is_edge[x] = pixels[x] ^ previous_pixels[x]
        edge_count = 0
        for word in range(len(words)):
            if words[word]:
                # Each x is written, but only an edge advances the count. This avoids a branch.
                for x in range(_WORD * word, _WORD * word + _WORD):
                    edges[np.uint32(edge_count)] = x + 1
                    edge_count += is_edge[np.uint32(x)]
        for edge in range(0, edge_count, 2):
            runs[run, RUN_Y] = y
            runs[run, RUN_START] = edges[edge]
            runs[run, RUN_STOP] = edges[edge + 1]
            run += 1
    return runs


@kernel
def _label_runs(runs: np.ndarray) -> int:
    """Label the runs by union-find with path halving, and return the number of components.

    The union-find is written out because a kernel cannot call SciPy. Here it merges runs in the
    pass that finds which of them touch, without the GIL. SciPy's `DisjointSet` is pure Python, and
    its `connected_components` would first need every touching pair in a sparse matrix.

    The column of labels holds each run's parent at first. A parent is always an earlier run, so one
    more pass in raster order numbers the components.
    """
    parent = runs[:, RUN_LABEL]
    first_above = 0  # the first run of the row above that can still touch the current run
    for run in range(len(runs)):
        y, start, stop = runs[run, RUN_Y], runs[run, RUN_START], runs[run, RUN_STOP]
        while runs[first_above, RUN_Y] < y - 1 or (
            runs[first_above, RUN_Y] == y - 1 and runs[first_above, RUN_STOP] < start
        ):
            first_above += 1
        root = parent[run] = run
        above = first_above
        while runs[above, RUN_Y] == y - 1 and runs[above, RUN_START] <= stop:
            root_above = above
            while parent[root_above] != root_above:
                parent[root_above] = parent[parent[root_above]]
                root_above = parent[root_above]
            parent[max(root, root_above)] = min(root, root_above)
            root = min(root, root_above)
            above += 1

    count = 0
    for run in range(len(runs)):
        if parent[run] == run:
            runs[run, RUN_LABEL] = count
            count += 1
        else:
            runs[run, RUN_LABEL] = runs[parent[run], RUN_LABEL]
    return count


@kernel
def _measure_components(runs: np.ndarray, contrast: np.ndarray, table: np.ndarray) -> None:
    """Add each run to the statistics of its component, in a `table` that starts as zeros."""
    first_above = 0  # the first run of the row above that can still overlap the current run
    for run in range(len(runs)):
        y, start, stop = runs[run, RUN_Y], runs[run, RUN_START], runs[run, RUN_STOP]
        label = runs[run, RUN_LABEL]
        if table[_AREA, label] == 0:
            table[_LEFT, label] = start
            table[_TOP, label] = y
        table[_LEFT, label] = min(table[_LEFT, label], start)
        table[_RIGHT, label] = max(table[_RIGHT, label], stop)
        table[_BOTTOM, label] = y + 1
        table[_AREA, label] += stop - start
        table[_RUN_COUNT, label] += 1

        while runs[first_above, RUN_Y] < y - 1 or (
            runs[first_above, RUN_Y] == y - 1 and runs[first_above, RUN_STOP] <= start
        ):
            first_above += 1
        above = first_above
        while runs[above, RUN_Y] == y - 1 and runs[above, RUN_START] < stop:
            overlap = min(stop, runs[above, RUN_STOP]) - max(start, runs[above, RUN_START])
            table[_OVERLAP, label] += overlap
            above += 1

        contrast_at_middle = contrast[y // CELL, (start + stop) // (2 * CELL)]
        table[_PEAK_CONTRAST, label] = max(table[_PEAK_CONTRAST, label], contrast_at_middle)


@kernel
def _paint(runs: np.ndarray, values: np.ndarray, image: np.ndarray) -> None:
    for run in range(len(runs)):
        value = values[runs[run, RUN_LABEL]]
        if value:
            for x in range(runs[run, RUN_START], runs[run, RUN_STOP]):
                image[runs[run, RUN_Y], x] = value
