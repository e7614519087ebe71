"""Where a stroke is thick or thin, and dark or pale: the trace that speed and pressure leave.

A forger copies the form and misses this. Only the pattern within one signature is kept, so neither
the pen nor the scanner counts.
"""

import numpy as np

from rex.kernel import kernel

BROAD = 0.15  # radii: about a letter
EVEN = 0.02  # in logarithms: less play than this is the raster's
BINARY = 0.005  # the same, below which a scan has no shades


def weight_along(
    grey: np.ndarray, mask: np.ndarray, pixels: np.ndarray, places: np.ndarray, pen: float
) -> np.ndarray:
    """(3, points), standardised: the width, the same more broadly, and the darkness, or NaN."""
    stride, sums = max(1, int(pen / 4)), np.zeros((3, len(pixels)), np.float32)
    offsets = np.arange(-round(2.2 * pen), round(2.2 * pen) + 1, stride)
    bell = np.exp(-0.5 * (offsets / pen) ** 2).astype(np.float32)
    paper = np.float32(max(np.median(grey[::8, ::8]), 1))
    _gather(grey, mask, pixels.astype(np.int64), offsets, bell, paper, sums)
    area, edge, dark = sums + np.float32(1e-3)
    x, y = places.T
    near = np.exp(((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2) / np.float32(-2 * BROAD**2))
    rows = np.log([area / edge, near @ (area / edge) / near.sum(axis=1), dark / area])
    rows -= rows.mean(axis=1, keepdims=True)
    if rows[2].std() < BINARY:
        rows[2] = np.nan
    return rows / (rows.std(axis=1, keepdims=True) + EVEN)


@kernel
def _gather(
    grey: np.ndarray,
    mask: np.ndarray,
    pixels: np.ndarray,
    offsets: np.ndarray,
    bell: np.ndarray,
    paper: np.float32,
    sums: np.ndarray,
) -> None:
    """The area, the length of edge and the darkness of the ink around each point."""
    height, width = mask.shape
    for point in range(len(pixels)):
        area = edge = dark = np.float32(0)
        for row in range(len(offsets)):
            y = pixels[point, 1] + offsets[row]
            for column in range(len(offsets) * (0 < y < height - 1)):
                x = pixels[point, 0] + offsets[column]
                if 0 < x < width - 1 and mask[y, x]:
                    share = bell[row] * bell[column]
                    across = np.float32(2 - mask[y, x - 1] - mask[y, x + 1])
                    down = np.float32(2 - mask[y - 1, x] - mask[y + 1, x])
                    area += share
                    edge += share * np.sqrt(across * across + down * down)
                    dark += share * abs(paper - np.float32(grey[y, x]))
        sums[0, point], sums[1, point], sums[2, point] = area, edge, dark
