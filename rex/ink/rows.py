"""The pieces of a page's ink, line by line in reading order."""

import numpy as np

from rex.ink.find import UNITS, Ink

JOINED = (7, 1.3)  # sizes along and across, within which two ridges are one line
SHORTEST = 12  # sizes of ridge in a line: two or three words
GUTTER = 0.1  # of the lines that cross the fullest place. Where fewer do, a column ends.


def rows_of(ink: Ink) -> list[np.ndarray]:
    """For each line, whether each piece is in it. Columns run from the left."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    lines = ink.lines
    strong = lines.strength > 0.3 * np.quantile(lines.strength, 0.7)
    x, y, ridge = lines.x[strong], lines.y[strong], lines.line[strong]
    pairs = KDTree(np.c_[x, y] / JOINED).query_pairs(1, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), ridge[pairs].T), shape=(lines.count,) * 2)
    row = connected_components(links, directed=False)[1][ridge]
    long = np.bincount(row)[row] >= SHORTEST
    if not long.any():
        return [ink.writing]
    x, y, row = x[long], y[long], np.unique(row[long], return_inverse=True)[1]
    cell = (x - x.min()).astype(int)
    crossing = np.convolve(np.bincount(cell), np.ones(3), "same")
    column = np.cumsum(
        np.diff(crossing > GUTTER * crossing.max(), prepend=False)
        & (crossing > GUTTER * crossing.max())
    )
    middle, height = (np.bincount(row, own) / np.bincount(row) for own in (cell, y))
    order = np.lexsort((height, column[middle.astype(int)].clip(1)))

    first, end, piece = ink.contours.spans.T
    centres = np.add.reduceat(ink.contours.points, first) / (end - first)[:, None] / UNITS
    apart, nearest = KDTree(np.c_[x / 3, y]).query(centres / (3, 1))
    own = np.full(len(ink.pieces), -1)
    own[piece[::-1]] = np.where(apart < 3, row[nearest], -1)[::-1]  # by each one's outer edge
    return [chosen for at in order if (chosen := own == at).any()]
