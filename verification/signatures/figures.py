"""What the page draws to show why: all of it from the matches that the score was made of."""

from typing import Any

import numpy as np

from corpus.pictures.svg import closed_svg_path, format_svg_points
from rex.signatures.enrolment import Enrolment
from rex.signatures.fusion import Comparison
from rex.signatures.pen.acceleration_dtw import magnitude
from rex.signatures.pen.matching import Motion
from rex.signatures.pen.recording import RATE
from rex.signatures.pen.warping import warp
from rex.signatures.scanned.features import Scan
from rex.signatures.signature import Signature

DEPARTS = 1.5  # times the known signatures' own variation, at that place and on the whole
MAX_DEPARTURES = 0.2  # of the points that are marked
STEADINESS = ("stable", "middling", "variable")  # thirds of the places, by how much they vary
SIDE = 600  # units of a recording's longer side


def why(enrolled: Enrolment, questioned: Signature) -> dict[str, Any]:
    comparison = enrolled.compare(questioned)
    own, nearest = enrolled.prepared(questioned), enrolled.known.samples[comparison.nearest]
    score, others = (
        enrolled.score_and_ratio(enrolled.known, comparison)[0],
        enrolled.leave_one_out_scores,
    )
    low, high = min([score, 0, *others]) - 0.5, max([score, 0, *others]) + 0.5
    (_, usual), *reasons = enrolled.known.reasons(comparison).items()
    variation = enrolled.known.variation[comparison.nearest]
    level = np.ones(len(nearest.series if enrolled.kind == "pen" else nearest.positions), int)
    if variation is not None:
        level = np.digitize(varied := variation.mean(axis=0), np.quantile(varied, (1 / 3, 2 / 3)))
    drawn = (_pen if enrolled.kind == "pen" else _scan)(own, nearest, comparison)
    known_points, points = drawn.pop("known_points"), drawn.pop("questioned_points")
    return drawn | {
        "kind": enrolled.kind,
        "nearest": enrolled.signatures[comparison.nearest].name,
        "score": score,
        "axis": [round(100 * (one - low) / (high - low), 1) for one in (score, 0, *others)],
        "usual": usual,
        "reasons": [
            (name, term, comparison.excess.get(name))
            for name, term in sorted(reasons, key=lambda pair: pair[1])
        ],
        "regions": [(name, _dots(known_points[level == at])) for at, name in enumerate(STEADINESS)]
        * (variation is not None),
        "departures": _dots(points[_departing(enrolled, comparison)]),
    }


def why_by_acceleration(known: list[Signature], questioned: Signature) -> dict[str, Any]:
    """There is no form to draw: only the magnitudes, and how they were laid on each other."""
    mine, others = magnitude(questioned), [magnitude(own) for own in known]
    warped = [warp(mine, own) for own in others]
    nearest = int(np.argmin([cost for cost, _ in warped]))
    low = min(mine.min(), others[nearest].min())
    along = {"Acceleration": (mine[:, 0] - low, others[nearest][:, 0] - low)}
    return {"kind": "acceleration", "nearest": known[nearest].name} | _along(
        along, warped[nearest][1]
    )


def outline(scan: Scan, points: np.ndarray | None = None) -> str:
    contours = scan.ink.contours
    return closed_svg_path(contours.points if points is None else points, contours.spans)


def strokes(motion: Motion) -> tuple[str, np.ndarray, list[float]]:
    """A path, every sample's place, and the box to view them in."""
    recording = motion.recording
    touching = recording.points[recording.down]
    points = (recording.points - touching.min(axis=0)) * SIDE / np.ptp(touching, axis=0).max()
    path = "".join(_line(points[own]) for own in recording.strokes())
    return path, points, _view(points[recording.down])


def _departing(enrolled: Enrolment, comparison: Comparison) -> np.ndarray:
    """Places that no known signature comes near."""
    best = np.min([there.costs.mean(axis=0) for there, _ in comparison.matches], axis=0)
    known = [own.mean() for own in enrolled.known.variation if own is not None]
    least = DEPARTS * (np.mean(known) if known else np.median(best))
    return best > max(least, np.quantile(best, 1 - MAX_DEPARTURES))


def _scan(own: Scan, known: Scan, comparison: Comparison) -> dict[str, Any]:
    """The known signature is bent onto the questioned one, as it was for the match."""
    from scipy.spatial import KDTree

    places = (known.ink.contours.points - known.centre) / known.unit_length
    _, near = KDTree(known.positions).query(places, 4)
    shift = (comparison.matches[comparison.nearest][1].aligned_positions - known.positions)[
        near
    ].mean(axis=1)
    return {
        "questioned": outline(own),
        "known": outline(known),
        "aligned": outline(known, (places + shift) * own.unit_length + own.centre),
        "questioned_points": own.pixels,
        "known_points": known.pixels,
        "questioned_view": _view(own.ink.contours.points),
        "known_view": _view(known.ink.contours.points),
    }


def _pen(own: Motion, known: Motion, comparison: Comparison) -> dict[str, Any]:
    path = comparison.matches[comparison.nearest][0].path
    found: dict[str, Any] = {"replay": {"rate": RATE}}
    for side, motion in (("questioned", own), ("known", known)):
        drawn, points, view = strokes(motion)
        found |= {side: drawn, f"{side}_points": points[motion.moments], f"{side}_view": view}
        found["replay"][side] = np.c_[points.round(1), motion.recording.down].tolist()
        found[f"{side}_seconds"] = len(points) / RATE
    along = {"Speed": (own.speed, known.speed), "Pressure": (own.force, known.force)}
    return found | _along(along, path)


def _along(series: dict[str, tuple[np.ndarray, np.ndarray]], path: np.ndarray) -> dict[str, Any]:
    partner = np.empty(path[-1, 0] + 1, int)
    partner[path[:, 0]] = path[:, 1]
    return {
        "along": [
            (
                name,
                *np.round([mine, theirs[partner]], 3).tolist(),
                float(max(mine.max(), theirs.max())),
            )
            for name, (mine, theirs) in series.items()
        ],
        "warping": _line(np.c_[path[:, 0] / path[-1, 0], 1 - path[:, 1] / path[-1, 1]] * 200),
    }


def _view(points: np.ndarray) -> list[float]:
    margin = 0.05 * np.ptp(points, axis=0).max()
    return np.r_[points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin].round().tolist()


def _line(points: np.ndarray) -> str:
    return f"M{format_svg_points(points.tolist())}"


def _dots(points: np.ndarray) -> str:
    return "".join(f"M{x:.1f},{y:.1f}h0" for x, y in points.tolist())
