"""Explain a signature's score in drawings, all made from the matches that the score was made of.

An explanation is plain data with SVG paths in it. A result stores it, and its page and its report
draw it. A view is the left, top, width and height of an SVG's `viewBox`.
"""

from dataclasses import dataclass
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

MIN_DEPARTURE = 1.5  # times the known signatures' mean variation, for a place to be marked
MAX_DEPARTING_SHARE = 0.2  # of the questioned signature's places
STEADINESS = ("stable", "middling", "variable")  # thirds of the places, by how much they vary
ALIGNMENT_NEIGHBOURS = 4  # matched places whose mean shift moves a point of the outline
SCORE_AXIS_MARGIN = 0.5  # in units of the score, beyond the lowest and the highest
VIEW_MARGIN = 0.05  # of a drawing's longer side
RECORDING_SIDE = 600  # SVG units along a recording's longer side
WARPING_PLOT_SIDE = 200  # SVG units


@dataclass(frozen=True)
class _Drawings:
    """A questioned signature and the nearest known one, drawn."""

    data: dict[str, Any]  # paths and views, by their keys in the explanation
    # Where each matched place lies in its drawing, as (places, 2) arrays.
    questioned_points: np.ndarray
    known_points: np.ndarray


def explain_signature(enrolment: Enrolment, questioned: Signature) -> dict[str, Any]:
    """Explain the default method's score of a scan or of a pen's recording."""
    comparison = enrolment.compare(questioned)
    score, _ = enrolment.score_and_ratio(enrolment.known, comparison)
    draw = _draw_recordings if enrolment.kind == "pen" else _draw_scans
    nearest_known = enrolment.known.samples[comparison.nearest]
    drawings = draw(enrolment.prepared(questioned), nearest_known, comparison)

    # The score is a sum, whose first term is what a usual genuine signature starts at.
    (_, usual_score), *terms = enrolment.known.reasons(comparison).items()
    terms.sort(key=lambda name_and_term: name_and_term[1])
    variation = enrolment.known.variation[comparison.nearest]
    return drawings.data | {
        "kind": enrolment.kind,
        "nearest": enrolment.signatures[comparison.nearest].name,
        "score": score,
        "axis": _places_on_axis([score, 0, *enrolment.leave_one_out_scores]),
        "usual": usual_score,
        "reasons": [(name, term, comparison.excess.get(name)) for name, term in terms],
        "regions": _steadiness_regions(drawings.known_points, variation),
        "departures": _dots(drawings.questioned_points[_is_departing(enrolment, comparison)]),
    }


def explain_acceleration(known: list[Signature], questioned: Signature) -> dict[str, Any]:
    """Explain an accelerometer's recording, which has no form to draw.

    It shows the magnitudes of the acceleration, and how time warping laid them on each other.
    """
    questioned_series = magnitude(questioned)
    all_known_series = [magnitude(signature) for signature in known]
    warpings = [warp(questioned_series, series) for series in all_known_series]
    nearest = int(np.argmin([cost for cost, _ in warpings]))
    _, warping_path = warpings[nearest]
    known_series = all_known_series[nearest]
    lowest = min(questioned_series.min(), known_series.min())
    series = {"Acceleration": (questioned_series[:, 0] - lowest, known_series[:, 0] - lowest)}
    heading = {"kind": "acceleration", "nearest": known[nearest].name}
    return heading | _aligned_series(series, warping_path)


def _places_on_axis(scores: list[float]) -> list[float]:
    """Return where each score lies on an axis that holds them all, in per cent of its length."""
    low = min(scores) - SCORE_AXIS_MARGIN
    high = max(scores) + SCORE_AXIS_MARGIN
    return [round(100 * (score - low) / (high - low), 1) for score in scores]


def _steadiness_regions(points: np.ndarray, variation: np.ndarray | None) -> list[tuple[str, str]]:
    """Return a path of dots for each grade of STEADINESS. A lone known signature has none."""
    if variation is None:
        return []
    variation_by_place = variation.mean(axis=0)
    tertiles = np.quantile(variation_by_place, (1 / 3, 2 / 3))
    grades = np.digitize(variation_by_place, tertiles)
    return [(name, _dots(points[grades == grade])) for grade, name in enumerate(STEADINESS)]


def _is_departing(enrolment: Enrolment, comparison: Comparison) -> np.ndarray:
    """Return a (places,) mask of where no known signature comes near the questioned one."""
    costs = [to_known.costs.mean(axis=0) for to_known, _ in comparison.matches]
    lowest_costs = np.min(costs, axis=0)
    known_variations = [
        variation.mean() for variation in enrolment.known.variation if variation is not None
    ]
    usual_cost = np.mean(known_variations) if known_variations else np.median(lowest_costs)
    threshold = max(MIN_DEPARTURE * usual_cost, np.quantile(lowest_costs, 1 - MAX_DEPARTING_SHARE))
    return lowest_costs > threshold


def _draw_scans(questioned: Scan, known: Scan, comparison: Comparison) -> _Drawings:
    """Outline both, and the known one again, bent onto the questioned one as for the match."""
    from scipy.spatial import KDTree

    questioned_contours = questioned.ink.contours
    known_contours = known.ink.contours
    _, from_known = comparison.matches[comparison.nearest]
    place_shifts = from_known.aligned_positions - known.positions

    normalised_points = (known_contours.points - known.centre) / known.unit_length
    _, nearest_places = KDTree(known.positions).query(normalised_points, ALIGNMENT_NEIGHBOURS)
    shifted_points = normalised_points + place_shifts[nearest_places].mean(axis=1)
    aligned_points = shifted_points * questioned.unit_length + questioned.centre
    data = {
        "questioned": closed_svg_path(questioned_contours.points, questioned_contours.spans),
        "known": closed_svg_path(known_contours.points, known_contours.spans),
        "aligned": closed_svg_path(aligned_points, known_contours.spans),
        "questioned_view": _view_around(questioned_contours.points),
        "known_view": _view_around(known_contours.points),
    }
    return _Drawings(data, questioned.pixels, known.pixels)


def _draw_recordings(questioned: Motion, known: Motion, comparison: Comparison) -> _Drawings:
    """Draw the strokes of both, with what it takes to replay them and to plot their dynamics."""
    data: dict[str, Any] = {"replay": {"rate": RATE}}
    matched_points = {}
    for role, motion in (("questioned", questioned), ("known", known)):
        recording = motion.recording
        points = _scaled_for_drawing(recording.points, recording.down)
        data[role] = "".join(_polyline(points[stroke]) for stroke in recording.strokes())
        data[f"{role}_view"] = _view_around(points[recording.down])
        data[f"{role}_seconds"] = len(points) / RATE
        data["replay"][role] = np.column_stack([points.round(1), recording.down]).tolist()
        matched_points[role] = points[motion.moments]

    to_known, _ = comparison.matches[comparison.nearest]
    series = {"Speed": (questioned.speed, known.speed), "Pressure": (questioned.force, known.force)}
    data |= _aligned_series(series, to_known.path)
    return _Drawings(data, matched_points["questioned"], matched_points["known"])


def _scaled_for_drawing(points: np.ndarray, is_down: np.ndarray) -> np.ndarray:
    """Scale (samples, 2) positions so that those on the paper span RECORDING_SIDE from 0."""
    on_paper = points[is_down]
    return (points - on_paper.min(axis=0)) * RECORDING_SIDE / np.ptp(on_paper, axis=0).max()


def _aligned_series(
    series: dict[str, tuple[np.ndarray, np.ndarray]], warping_path: np.ndarray
) -> dict[str, Any]:
    """Put each pair of series on the questioned signature's time, and draw the warping itself.

    `warping_path` is a (steps, 2) array of indices into the questioned and the known series. Each
    item of `along` is a name, the questioned values, the known values and the highest of them.
    """
    questioned_indices, known_indices = warping_path.T
    known_index_of = np.empty(questioned_indices[-1] + 1, int)
    known_index_of[questioned_indices] = known_indices
    along = []
    for name, (questioned, known) in series.items():
        aligned = np.round([questioned, known[known_index_of]], 3)
        questioned_values, known_values = aligned.tolist()
        highest = float(max(questioned.max(), known.max()))
        along.append((name, questioned_values, known_values, highest))

    x = questioned_indices / questioned_indices[-1]
    y = 1 - known_indices / known_indices[-1]  # In an SVG, y runs downwards.
    return {"along": along, "warping": _polyline(np.column_stack([x, y]) * WARPING_PLOT_SIDE)}


def _view_around(points: np.ndarray) -> list[float]:
    extent = np.ptp(points, axis=0)
    margin = VIEW_MARGIN * extent.max()
    return np.concatenate([points.min(axis=0) - margin, extent + 2 * margin]).round().tolist()


def _polyline(points: np.ndarray) -> str:
    return f"M{format_svg_points(points.tolist())}"


def _dots(points: np.ndarray) -> str:
    """Return a path of lines without length, which round line caps show as dots."""
    return "".join(f"M{x:.1f},{y:.1f}h0" for x, y in points.tolist())
