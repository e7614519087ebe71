"""Lines of writing, as the ridges that remain when the strokes are blurred along the baseline."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.kernel import kernel

ROWS = 4  # of the grid, to a size. Its columns are one size wide.
BLUR_ALONG = 2.2  # sizes: enough to bridge the gap between two words
BLUR_ACROSS = 0.38  # sizes: enough to merge the tops and bottoms of letters, but not two lines
FAINTEST = 0.16  # of the page's usual ridge
REACH = 2.2  # sizes from its line within which a mark belongs to it
MARGIN = 3  # sizes of empty grid around the writing


@dataclass(frozen=True)
class Lines:
    """Ridges, in sizes along and across the baseline. A line has one node to each column."""

    x: np.ndarray  # per node
    y: np.ndarray
    line: np.ndarray
    strength: np.ndarray  # strokes crossed per size, there
    valley: np.ndarray  # the same, in the emptiest place just above or below, whichever is fuller
    below: np.ndarray  # the next node down in its column, or -1
    count: int
    origin: tuple[float, float]
    nearest: np.ndarray  # per cell of the grid: the nearest node within reach, or -1

    def node_at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The node that each place belongs to, or -1."""
        columns, rows = self.nearest.shape
        column = (x - self.origin[0]).astype(np.int32).clip(0, columns - 1)
        row = ((y - self.origin[1]) * ROWS).astype(np.int32).clip(0, rows - 1)
        return self.nearest.ravel().take(column * rows + row)


def find_lines(x: np.ndarray, y: np.ndarray, weight: float) -> Lines:
    """Find lines among points, in sizes, that each stand for `weight` sizes of upright stroke."""
    origin = (float(x.min()) - MARGIN, float(y.min()) - MARGIN)
    columns = int(x.max() - origin[0]) + MARGIN + 1
    rows = int((y.max() - origin[1] + MARGIN) * ROWS) + 1
    cell = (x - origin[0]).astype(np.int32) * rows + ((y - origin[1]) * ROWS).astype(np.int32)
    counts = np.bincount(cell, minlength=columns * rows).reshape(columns, rows).astype(np.float32)
    density = cv2.GaussianBlur(
        counts * np.float32(weight * ROWS), (0, 0), sigmaX=BLUR_ACROSS * ROWS, sigmaY=BLUR_ALONG
    )
    usual = float(np.median(density.ravel().take(cell[:: len(cell) // 2000 + 1])))
    nodes = np.empty((columns * (rows // 2 + 1), 6), np.float32)
    nearest = np.full((columns, rows), -1, np.int32)
    found, count = _ridges(density, FAINTEST * usual, nodes, nearest)
    column, row, line, strength, valley, below = nodes[:found].T.copy()
    return Lines(
        x=column + (origin[0] + 0.5),
        y=(row + 0.5) / ROWS + origin[1],
        line=line.astype(np.int32),
        strength=strength,
        valley=valley,
        below=below.astype(np.int32),
        count=count,
        origin=origin,
        nearest=nearest,
    )


@kernel
def _ridges(
    density: np.ndarray, faintest: float, nodes: np.ndarray, nearest: np.ndarray
) -> tuple[int, int]:
    columns, rows = density.shape
    found = lines = previous = 0
    for column in range(columns):
        own, begin = density[column], found
        for row in range(1, rows - 1):
            if own[row] < faintest or own[row] <= own[row - 1] or own[row] < own[row + 1]:
                continue
            over = under = highest = own[row]
            for away in range(1, 2 * ROWS):
                up, down = own[max(row - away, 0)], own[min(row + away, rows - 1)]
                over, under = min(over, up), min(under, down)
                # Ascenders and accents make lesser ridges close beside that of their line.
                if away <= ROWS:
                    highest = max(highest, up, down)
                elif away <= 1.6 * ROWS:
                    highest = max(highest, up / 2, down / 2)
            if highest > own[row]:
                continue
            bend = own[row - 1] - 2 * own[row] + own[row + 1]
            centre = row + (own[row - 1] - own[row + 1]) / (2 * bend)
            while previous < begin and nodes[previous, 1] < centre - ROWS / 2:
                previous += 1
            if previous < begin and nodes[previous, 1] <= centre + ROWS / 2:
                nodes[found, 2] = nodes[previous, 2]
                previous += 1
            else:
                nodes[found, 2] = lines
                lines += 1
            nodes[found, 0], nodes[found, 1], nodes[found, 3] = column, centre, own[row]
            nodes[found, 4], nodes[found, 5] = max(over, under), -1
            first = max(0, int(centre - REACH * ROWS))
            if found > begin:
                nodes[found - 1, 5] = found
                first = max(first, int((nodes[found - 1, 1] + centre) / 2) + 1)
            nearest[column, first : int(centre + REACH * ROWS) + 1] = found
            found += 1
        previous = begin
    return found, lines
