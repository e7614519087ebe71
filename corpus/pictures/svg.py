"""Points as SVG spells them."""

from collections.abc import Iterable


def spelt(points: Iterable[Iterable[float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
