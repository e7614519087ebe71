"""Where a stroke is thick or thin, and dark or pale: the trace that speed and pressure leave.

A forger copies the form and misses this. Only the pattern within one signature is kept, so neither
the pen nor the scanner counts.
"""

import numpy as np

from rex.kernel import kernel

WINDOW_RADIUS = 2.2  # pen widths around a point. The window is a Gaussian of one pen width.
LETTER_SIGMA = 0.15  # radii of the signature: about a letter
RASTER_NOISE = 0.02  # in logarithms. Less variation than this comes from the pixels.
MIN_DARKNESS_SPREAD = 0.005  # in logarithms. With less, the scan has no shades.


def weight_along(
    grey: np.ndarray, mask: np.ndarray, pixels: np.ndarray, positions: np.ndarray, pen: float
) -> np.ndarray:
    """Measure the width and the darkness of the stroke around points of its contour.

    Parameters
    ----------
    grey, mask : (height, width) ndarray of uint8
        The scan, and an image that is 1 on the signature's ink.
    pixels : (points, 2) ndarray
        x and y of each point, in pixels.
    positions : (points, 2) ndarray
        The same points from the signature's centre, in radii.
    pen : float
        The mean width of the strokes, in pixels.

    Returns
    -------
    (3, points) ndarray
        The standardised logarithms of the width, of the width averaged over about a letter, and of
        the darkness. The darkness is NaN in a scan that has no shades.
    """
    reach = round(WINDOW_RADIUS * pen)
    offsets = np.arange(-reach, reach + 1, max(1, int(pen / 4)))
    window = np.exp(-0.5 * (offsets / pen) ** 2).astype(np.float32)
    paper = np.float32(max(np.median(grey[::8, ::8]), 1))
    sums = np.zeros((3, len(pixels)), np.float32)
    _sum_windows(grey, mask, pixels.astype(np.int64), offsets, window, paper, sums)
    area, edge_length, darkness = sums + np.float32(1e-3)

    width = area / edge_length
    x, y = positions.T
    squared_distances = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    nearness = np.exp(squared_distances / np.float32(-2 * LETTER_SIGMA**2))
    letter_width = nearness @ width / nearness.sum(axis=1)

    weight = np.log([width, letter_width, darkness / area])
    weight -= weight.mean(axis=1, keepdims=True)
    if weight[2].std() < MIN_DARKNESS_SPREAD:
        weight[2] = np.nan
    return weight / (weight.std(axis=1, keepdims=True) + RASTER_NOISE)


@kernel
def _sum_windows(
    grey: np.ndarray,
    mask: np.ndarray,
    pixels: np.ndarray,
    offsets: np.ndarray,
    window: np.ndarray,
    paper: np.float32,
    sums: np.ndarray,
) -> None:
    """Fill `sums` with the area, the length of edge and the darkness of the ink at each point."""
    height, width = mask.shape
    for point in range(len(pixels)):
        area = edge_length = darkness = np.float32(0)
        for row in range(len(offsets)):
            y = pixels[point, 1] + offsets[row]
            if not 0 < y < height - 1:
                continue
            for column in range(len(offsets)):
                x = pixels[point, 0] + offsets[column]
                if 0 < x < width - 1 and mask[y, x]:
                    share = window[row] * window[column]
                    across = np.float32(2 - mask[y, x - 1] - mask[y, x + 1])
                    down = np.float32(2 - mask[y - 1, x] - mask[y + 1, x])
                    area += share
                    edge_length += share * np.sqrt(across * across + down * down)
                    darkness += share * abs(paper - np.float32(grey[y, x]))
        sums[0, point] = area
        sums[1, point] = edge_length
        sums[2, point] = darkness
