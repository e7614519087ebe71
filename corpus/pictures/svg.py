"""Points and curves in the notation of SVG."""

from collections.abc import Iterable

import numpy as np


def spelt(points: Iterable[Iterable[float]]) -> str:
    """Write points as "x,y x,y", for a polyline, a polygon or a path."""
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def outlined(points: np.ndarray, spans: np.ndarray) -> str:
    """Write closed curves as one path, through every second point.

    `points` is (n_points, 2) and `spans` is (n_curves, 3), as in `Contours`.
    """
    return "".join(f"M{spelt(points[start:end:2].tolist())}Z" for start, end, _ in spans)
