"""Points and curves in the notation of SVG."""

from collections.abc import Iterable

import numpy as np


def format_svg_points(points: Iterable[Iterable[float]]) -> str:
    """Write points as "x,y x,y", for a polyline, a polygon or a path."""
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def closed_svg_path(points: np.ndarray, spans: np.ndarray) -> str:
    """Write closed curves as one path, through every second point.

    `points` is (n_points, 2) and `spans` is (n_curves, 3), as in `Contours`.
    """
    curves = (points[start:end:2].tolist() for start, end, _ in spans)
    return "".join(f"M{format_svg_points(curve)}Z" for curve in curves)
