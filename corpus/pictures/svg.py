"""Points as SVG spells them."""

from collections.abc import Iterable

import numpy as np


def spelt(points: Iterable[Iterable[float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def outlined(points: np.ndarray, spans: np.ndarray) -> str:
    """Closed curves, by every second point."""
    return "".join(f"M{spelt(points[first:end:2].tolist())}Z" for first, end, _ in spans)
