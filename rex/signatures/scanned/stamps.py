"""Take a stamp of another colour off a signature, by unmixing the two inks."""

import cv2
import numpy as np
from PIL import Image

MAX_INK_GREY = 0.92  # of the paper's grey. Only darker pixels are looked at.
MIN_LEVEL = 12  # of a colour channel. Below this a scanner tells no colour.
MIN_SOLID_DENSITY = 0.45  # the optical density of a pixel whose colour is believed
MIN_PIXELS = 50  # that the two colours are found from
MAX_PIXELS = 4000
MAX_INK_COSINE = np.cos(np.radians(12))  # One ballpoint's shades lie closer together than this.
MIN_INK_SHARE = 0.08  # of all the ink, for each of two inks
MIN_BORDER_SHARE = 0.55  # of its convex hull that a stamp follows. A signature only touches it.
MIN_LETTERS = 30  # connected components, in a stamp that is only text
MIN_STAMP_LEAD = 1.3  # The stamp must be this many times as like a stamp as the other ink is.


def without_stamp(image: Image.Image) -> tuple[np.ndarray, bool]:
    """Convert to grey, and remove a stamp by linear unmixing of the optical densities.

    Parameters
    ----------
    image : PIL.Image.Image
        A signature, in colour or in grey.

    Returns
    -------
    grey : (height, width) ndarray of uint8
    two_inks : bool
        Whether it still has two inks, because neither of them is clearly a stamp.
    """
    grey = np.array(image.convert("L"))
    colours = np.asarray(image)
    paper = np.maximum(np.median(colours[::8, ::8], axis=(0, 1)), 1)
    y, x = np.nonzero(grey < MAX_INK_GREY * np.median(grey[::8, ::8]))
    density = np.log(paper / np.maximum(colours[y, x], MIN_LEVEL)).clip(0)
    solid = density.max(axis=1, initial=0) > MIN_SOLID_DENSITY
    inks = _two_inks(density[solid])
    if inks is None:
        return grey, False

    ink_of_pixel = (density @ inks.T).argmax(axis=1)
    stamp_scores = []
    for ink in range(2):
        mask = np.zeros(grey.shape, np.uint8)
        mask[y, x] = solid & (ink_of_pixel == ink)
        stamp_scores.append(_stamp_score(mask))
    stamp = int(np.argmax(stamp_scores))
    pen = 1 - stamp
    if stamp_scores[stamp] < max(1, MIN_STAMP_LEAD * stamp_scores[pen]):
        return grey, True

    pen_amount, stamp_amount = (density @ np.linalg.pinv(inks[[pen, stamp]])).T
    # Unmixing is noisy, so faint remains within the stamp go, and clean strokes stay as they are.
    usual_amount = np.median(pen_amount[solid & (ink_of_pixel == pen)])
    kept_amount = np.where(pen_amount > usual_amount / 2, pen_amount, 0)
    unmixed = paper.mean() * np.exp(-kept_amount * inks[pen].mean())
    grey[y, x] = np.where(stamp_amount > pen_amount / 3, unmixed, grey[y, x])
    return grey, False


def _two_inks(density: np.ndarray) -> np.ndarray | None:
    """Return the unit colours of two inks as (2, 3), or None if there is only one.

    The pixels are split by 2-means along the first principal component of their colours.
    """
    colours = density[:: len(density) // MAX_PIXELS + 1]
    if len(colours) < MIN_PIXELS or not np.ptp(colours, axis=1).any():
        return None
    colours = colours / np.linalg.norm(colours, axis=1, keepdims=True)
    _, axes = np.linalg.eigh(np.cov(colours.T))
    hues = colours @ axes[:, -1]
    upper = hues > hues.mean()
    for _ in range(5):
        if not MIN_INK_SHARE < upper.mean() < 1 - MIN_INK_SHARE:
            return None
        upper = hues > (hues[upper].mean() + hues[~upper].mean()) / 2
    inks = np.array([np.median(colours[cluster], axis=0) for cluster in (upper, ~upper)])
    inks /= np.linalg.norm(inks, axis=1, keepdims=True)
    # Shades of one ink run into each other, and two inks leave a gap between them.
    gap = hues[upper].mean() - hues[~upper].mean()
    distinct = gap > 2 * (hues[upper].std() + hues[~upper].std())
    return inks if distinct and inks[0] @ inks[1] < MAX_INK_COSINE else None


def _stamp_score(mask: np.ndarray) -> float:
    """Score how like a stamp an ink is. From 1 up, it has a border or many letters."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    large = stats[:, cv2.CC_STAT_AREA] > max(8, mask.sum() / 400)
    large[0] = False  # This is the background.
    if not large.any():
        return 0
    without_specks = large[np.asarray(labels)].astype(np.uint8)
    hull = np.zeros_like(mask)
    cv2.polylines(hull, [cv2.convexHull(cv2.findNonZero(without_specks))], True, (1,))
    border_share = cv2.dilate(without_specks, np.ones((7, 7), np.uint8))[hull > 0].mean()
    return float(max(border_share / MIN_BORDER_SHARE, large.sum() / MIN_LETTERS))
