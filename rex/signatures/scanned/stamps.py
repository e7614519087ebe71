"""Take a stamp of another colour off a signature, by unmixing the two inks."""

import cv2
import numpy as np
from PIL import Image

SOLID = 0.45  # optical density of the pixels whose colour is believed
MOST_PIXELS = 4000  # that the two colours are found from
APART = np.cos(np.radians(12))  # One ballpoint's shades lie closer together than this.
SECOND_INK = 0.08  # of all the ink
FRAMED = 0.55  # of its convex outline that a stamp's border follows. A signature only touches it.
LETTERS = 30  # pieces, in a stamp that is only text
DARKEST = 12  # grey levels. Below this a scanner tells no colour.


def without_stamp(image: Image.Image) -> tuple[np.ndarray, bool]:
    """The image in grey, and whether it still has two inks, neither of them clearly a stamp."""
    grey, colours = np.array(image.convert("L")), np.asarray(image)
    paper = np.maximum(np.median(colours[::8, ::8], axis=(0, 1)), 1)
    y, x = np.nonzero(grey < 0.92 * np.median(grey[::8, ::8]))
    density = np.log(paper / np.maximum(colours[y, x], DARKEST)).clip(0)
    solid = density.max(axis=1, initial=0) > SOLID
    if (inks := _two_inks(density[solid])) is None:
        return grey, False
    second, likeness = (density @ inks.T).argmax(axis=1), []
    for ink in range(2):
        mask = np.zeros(grey.shape, np.uint8)
        mask[y, x] = solid & (second == ink)
        likeness.append(_like_a_stamp(mask))
    stamp = int(np.argmax(likeness))
    if likeness[stamp] < 1 or likeness[stamp] < 1.3 * likeness[1 - stamp]:
        return grey, True
    pen, stamped = (density @ np.linalg.pinv(inks[[1 - stamp, stamp]])).T
    # Unmixing is noisy, so faint remains within the stamp go, and clean strokes stay as they are.
    kept = np.where(pen > np.median(pen[solid & (second != stamp)]) / 2, pen, 0)
    unmixed = paper.mean() * np.exp(-kept * inks[1 - stamp].mean())
    grey[y, x] = np.where(stamped > pen / 3, unmixed, grey[y, x])
    return grey, False


def _two_inks(density: np.ndarray) -> np.ndarray | None:
    """(2, 3): the unit colour of each, if there are two."""
    some = density[:: len(density) // MOST_PIXELS + 1]
    if len(some) < 50 or not np.ptp(some, axis=1).any():
        return None
    some = some / np.linalg.norm(some, axis=1, keepdims=True)
    along = some @ np.linalg.eigh(np.cov(some.T))[1][:, -1]
    upper = along > along.mean()
    for _ in range(5):
        if not SECOND_INK < upper.mean() < 1 - SECOND_INK:
            return None
        upper = along > (along[upper].mean() + along[~upper].mean()) / 2
    inks = np.array([np.median(some[own], axis=0) for own in (upper, ~upper)])
    inks /= np.linalg.norm(inks, axis=1, keepdims=True)
    # Shades of one ink run into each other, and two inks leave a gap between them.
    gap = along[upper].mean() - along[~upper].mean()
    distinct = gap > 2 * (along[upper].std() + along[~upper].std())
    return inks if distinct and inks[0] @ inks[1] < APART else None


def _like_a_stamp(mask: np.ndarray) -> float:
    """From 1 up, it has a border or many letters."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    large = stats[:, cv2.CC_STAT_AREA] > max(8, mask.sum() / 400)
    large[0] = False
    if not large.any():
        return 0
    mask, outline = large[np.asarray(labels)].astype(np.uint8), np.zeros_like(mask)
    cv2.polylines(outline, [cv2.convexHull(cv2.findNonZero(mask))], True, (1,))
    followed = cv2.dilate(mask, np.ones((7, 7), np.uint8))[outline > 0].mean()
    return float(max(followed / FRAMED, large.sum() / LETTERS))
