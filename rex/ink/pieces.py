"""Connected pieces of ink, held as horizontal runs: a page has fifty times fewer than pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rex.ink.threshold import CELL, Marks
from rex.kernel import kernel


@dataclass(frozen=True)
class Pieces:
    """Runs in raster order, and one entry per 8-connected piece. Ends are exclusive."""

    runs: np.ndarray  # (runs, 4) int32: y, first x, end x, piece
    left: np.ndarray
    top: np.ndarray
    right: np.ndarray
    bottom: np.ndarray
    area: np.ndarray
    crossings: np.ndarray  # its number of runs
    tiles: np.ndarray  # its pixels that have ink straight above them
    peak: np.ndarray  # its highest contrast with the paper, to 255

    def __len__(self) -> int:
        return len(self.area)

    @cached_property
    def width(self) -> np.ndarray:
        return self.right - self.left

    @cached_property
    def height(self) -> np.ndarray:
        return self.bottom - self.top

    @cached_property
    def length(self) -> np.ndarray:
        """Half the perimeter, which for a stroke is its length, in pixels."""
        return (self.crossings + self.area - self.tiles) * (np.pi / 4)

    @cached_property
    def thickness(self) -> np.ndarray:
        return self.area / self.length

    def paint(self, values: np.ndarray, image: np.ndarray) -> None:
        """Write each piece's value over its pixels, except where the value is 0."""
        _paint(self.runs, values.astype(np.uint8), image)


def find_pieces(marks: Marks) -> Pieces:
    runs = _find_runs(marks.mask)
    count = _label(runs)
    table = np.zeros((8, count), np.int32)
    _tabulate(runs, marks.contrast, table)
    return Pieces(runs, *table)


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    order = np.argsort(values)
    running = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(running, share * running[-1])]])


@kernel
def _find_runs(mask: np.ndarray) -> np.ndarray:
    height, width = mask.shape
    count = 0
    for y in range(height):
        here, before = mask[y, 1:], mask[y, :-1]
        starts = np.int32(0)
        for x in range(width - 1):
            starts += np.int32(here[x] > before[x])
        count += int(starts)
    runs = np.empty((count, 4), np.int32)
    edges = np.empty(width + 8, np.int32)
    changed = np.zeros((width + 7) // 8 * 8, np.uint8)
    words = changed.view(np.uint64)
    count = 0
    for y in range(height):
        here, before = mask[y, 1:], mask[y, :-1]
        for x in range(width - 1):
            changed[x] = here[x] ^ before[x]
        found = 0
        for word in range(len(words)):
            if words[word]:
                for x in range(8 * word, 8 * word + 8):
                    edges[np.uint32(found)] = x + 1
                    found += changed[np.uint32(x)]
        for edge in range(0, found, 2):
            runs[count, 0], runs[count, 1], runs[count, 2] = y, edges[edge], edges[edge + 1]
            count += 1
    return runs


@kernel
def _label(runs: np.ndarray) -> int:
    """Union-find. A run's parent is always an earlier run, so one more pass numbers the pieces."""
    above = 0
    for run in range(len(runs)):
        y, first, end = runs[run, 0], runs[run, 1], runs[run, 2]
        while runs[above, 0] < y - 1 or (runs[above, 0] == y - 1 and runs[above, 2] < first):
            above += 1
        own = runs[run, 3] = run
        other = above
        while runs[other, 0] == y - 1 and runs[other, 1] <= end:
            root = other
            while runs[root, 3] != root:
                runs[root, 3] = runs[runs[root, 3], 3]
                root = runs[root, 3]
            runs[max(own, root), 3] = min(own, root)
            own = min(own, root)
            other += 1
    count = 0
    for run in range(len(runs)):
        if runs[run, 3] == run:
            runs[run, 3] = count
            count += 1
        else:
            runs[run, 3] = runs[runs[run, 3], 3]
    return count


@kernel
def _tabulate(runs: np.ndarray, contrast: np.ndarray, table: np.ndarray) -> None:
    above = 0
    for run in range(len(runs)):
        y, first, end, piece = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        if table[4, piece] == 0:
            table[0, piece], table[1, piece] = first, y
        table[0, piece] = min(table[0, piece], first)
        table[2, piece] = max(table[2, piece], end)
        table[3, piece] = y + 1
        table[4, piece] += end - first
        table[5, piece] += 1
        while runs[above, 0] < y - 1 or (runs[above, 0] == y - 1 and runs[above, 2] <= first):
            above += 1
        other = above
        while runs[other, 0] == y - 1 and runs[other, 1] < end:
            table[6, piece] += min(end, runs[other, 2]) - max(first, runs[other, 1])
            other += 1
        table[7, piece] = max(table[7, piece], contrast[y // CELL, (first + end) // (2 * CELL)])


@kernel
def _paint(runs: np.ndarray, values: np.ndarray, image: np.ndarray) -> None:
    for run in range(len(runs)):
        value = values[runs[run, 3]]
        if value:
            for x in range(runs[run, 1], runs[run, 2]):
                image[runs[run, 0], x] = value
