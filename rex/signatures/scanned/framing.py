"""The signature's ink, cut to its box, for the published methods."""

import cv2
import numpy as np

from rex.signatures.scanned.ink import SignatureInk


def cropped(ink: SignatureInk) -> np.ndarray:
    """1 on ink."""
    mask = ink.mask()
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


def stretched(ink: SignatureInk, width: int, height: int) -> np.ndarray:
    """The share of each pixel that is ink."""
    return cv2.resize(
        cropped(ink).astype(np.float32), (width, height), interpolation=cv2.INTER_AREA
    )
