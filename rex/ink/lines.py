"""Lines of writing, as the ridges that remain when the strokes are blurred along the baseline."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.kernel import kernel

ROWS_PER_SIZE = 4  # of the grid, whose columns are one size wide
BLUR_ALONG = 2.2  # sizes: enough to bridge the gap between two words
BLUR_ACROSS = 0.38  # sizes: enough to merge the tops and bottoms of letters, but not two lines
MIN_STRENGTH = 0.16  # of the page's typical ridge
STRENGTH_SAMPLES = 2000  # points from which the typical ridge is estimated
MAX_DISTANCE = 2.2  # sizes from a line within which a mark belongs to it
MARGIN = 3  # sizes of empty grid around the writing
# Ascenders and accents make lesser ridges close beside that of their line. So a ridge is dropped if
# there is a stronger place within one size, or one twice as strong within this many sizes.
SUPPRESSION_RADIUS = 1.6
VALLEY_RADIUS = 2  # sizes above and below a ridge in which its valleys are sought

# The columns of the table of nodes that `_find_ridges` fills.
_COLUMN, _ROW, _LINE, _STRENGTH, _VALLEY, _BELOW = range(6)
_NODE_FIELDS = 6


@dataclass(frozen=True)
class Lines:
    """Ridges of ink density. Each is a chain of nodes, with one node to a column of the grid.

    Attributes
    ----------
    x, y : (n_nodes,) ndarray of float32
        The place of each node, in sizes along and across the baseline.
    line : (n_nodes,) ndarray of int32
        The ridge that each node belongs to, from 0.
    strength : (n_nodes,) ndarray of float32
        The density at the node, in strokes crossed per size.
    valley : (n_nodes,) ndarray of float32
        The density in the emptiest place just above the node or just below it, whichever is higher.
    below : (n_nodes,) ndarray of int32
        The next node down in the same column, or -1.
    count : int
        The number of ridges.
    origin : tuple of float
        The x and y of the grid's corner, in sizes.
    nearest : (columns, rows) ndarray of int32
        For each cell of the grid, the nearest node within `MAX_DISTANCE`, or -1.
    """

    x: np.ndarray
    y: np.ndarray
    line: np.ndarray
    strength: np.ndarray
    valley: np.ndarray
    below: np.ndarray
    count: int
    origin: tuple[float, float]
    nearest: np.ndarray

    def node_at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Look up the node that each place belongs to.

        Parameters
        ----------
        x, y : (n,) ndarray
            In sizes along and across the baseline.

        Returns
        -------
        (n,) ndarray of int32
            The index of each node, or -1 where no line is near.
        """
        columns, rows = self.nearest.shape
        column = (x - self.origin[0]).astype(np.int32).clip(0, columns - 1)
        row = ((y - self.origin[1]) * ROWS_PER_SIZE).astype(np.int32).clip(0, rows - 1)
        return self.nearest.ravel().take(column * rows + row)


def find_lines(x: np.ndarray, y: np.ndarray, weight: float) -> Lines:
    """Find lines of text as the ridges of an anisotropically blurred histogram of points.

    Parameters
    ----------
    x, y : (n,) ndarray
        Points along the strokes, in sizes along and across the baseline.
    weight : float
        The length of upright stroke that each point stands for, in sizes.

    Returns
    -------
    Lines
    """
    left, top = float(x.min()) - MARGIN, float(y.min()) - MARGIN
    columns = int(x.max() - left) + MARGIN + 1
    rows = int((y.max() - top + MARGIN) * ROWS_PER_SIZE) + 1
    cell = (x - left).astype(np.int32) * rows + ((y - top) * ROWS_PER_SIZE).astype(np.int32)
    counts = np.bincount(cell, minlength=columns * rows).reshape(columns, rows).astype(np.float32)
    # The grid is stored column by column, so OpenCV's x runs across the lines.
    density = cv2.GaussianBlur(
        counts * np.float32(weight * ROWS_PER_SIZE),
        (0, 0),
        sigmaX=BLUR_ACROSS * ROWS_PER_SIZE,
        sigmaY=BLUR_ALONG,
    )
    sampled_cells = cell[:: len(cell) // STRENGTH_SAMPLES + 1]
    typical_strength = float(np.median(density.ravel().take(sampled_cells)))

    nodes = np.empty((columns * (rows // 2 + 1), _NODE_FIELDS), np.float32)
    nearest = np.full((columns, rows), -1, np.int32)
    node_count, line_count = _find_ridges(density, MIN_STRENGTH * typical_strength, nodes, nearest)
    column, row, line, strength, valley, below = nodes[:node_count].T.copy()
    return Lines(
        x=column + (left + 0.5),
        y=(row + 0.5) / ROWS_PER_SIZE + top,
        line=line.astype(np.int32),
        strength=strength,
        valley=valley,
        below=below.astype(np.int32),
        count=line_count,
        origin=(left, top),
        nearest=nearest,
    )


@kernel
def _find_ridges(
    density: np.ndarray, min_strength: float, nodes: np.ndarray, nearest: np.ndarray
) -> tuple[int, int]:
    """Link the peaks of each column to those of the column before.

    Fills `nodes` and `nearest`, and returns the numbers of nodes and of lines.
    """
    columns, rows = density.shape
    max_drift = ROWS_PER_SIZE / 2  # rows by which a line may rise or fall from column to column
    node_count = line_count = 0
    candidate = 0  # the next node of the previous column that a peak could continue
    for column in range(columns):
        profile = density[column]
        first_in_column = node_count
        for row in range(1, rows - 1):
            peak = profile[row]
            if peak < min_strength or peak <= profile[row - 1] or peak < profile[row + 1]:
                continue
            valley_above = valley_below = rival = peak
            for distance in range(1, VALLEY_RADIUS * ROWS_PER_SIZE):
                above = profile[max(row - distance, 0)]
                below = profile[min(row + distance, rows - 1)]
                valley_above = min(valley_above, above)
                valley_below = min(valley_below, below)
                if distance <= ROWS_PER_SIZE:
                    rival = max(rival, above, below)
                elif distance <= SUPPRESSION_RADIUS * ROWS_PER_SIZE:
                    rival = max(rival, above / 2, below / 2)
            if rival > peak:
                continue

            # A parabola through three rows places the peak between them.
            curvature = profile[row - 1] - 2 * peak + profile[row + 1]
            centre = row + (profile[row - 1] - profile[row + 1]) / (2 * curvature)

            while candidate < first_in_column and nodes[candidate, _ROW] < centre - max_drift:
                candidate += 1
            if candidate < first_in_column and nodes[candidate, _ROW] <= centre + max_drift:
                nodes[node_count, _LINE] = nodes[candidate, _LINE]
                candidate += 1
            else:
                nodes[node_count, _LINE] = line_count
                line_count += 1
            nodes[node_count, _COLUMN] = column
            nodes[node_count, _ROW] = centre
            nodes[node_count, _STRENGTH] = peak
            nodes[node_count, _VALLEY] = max(valley_above, valley_below)
            nodes[node_count, _BELOW] = -1

            # The node claims the cells around it, but only half of the way to the node above.
            first_row = max(0, int(centre - MAX_DISTANCE * ROWS_PER_SIZE))
            last_row = int(centre + MAX_DISTANCE * ROWS_PER_SIZE)
            if node_count > first_in_column:
                nodes[node_count - 1, _BELOW] = node_count
                first_row = max(first_row, int((nodes[node_count - 1, _ROW] + centre) / 2) + 1)
            nearest[column, first_row : last_row + 1] = node_count
            node_count += 1
        candidate = first_in_column
    return node_count, line_count
