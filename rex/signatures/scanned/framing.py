"""The signature's ink, cut to its box, for the published methods."""

import cv2
import numpy as np

from rex.signatures.scanned.ink import SignatureInk


def cropped(ink: SignatureInk) -> np.ndarray:
    """Return the ink's bounding box as a (height, width) uint8 mask, which is 1 on ink."""
    mask = ink.mask()
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


def stretched(ink: SignatureInk, width: int, height: int) -> np.ndarray:
    """Resize the ink's bounding box to (height, width), giving each pixel's share of ink."""
    mask = cropped(ink).astype(np.float32)
    return cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
