"""Lift ruled lines and frames off the page, and leave the strokes that cross them.

A rule is thin, smooth and far longer than any letter. The page is sampled in *probes*, which are
columns of pixels at even intervals. A rule is followed from probe to probe, through the writing
that crosses it and over gaps where it has faded, so it may be tilted or gently bent. It is *bare*
at a probe that sees the rule and nothing else.
"""

from typing import Any

import numpy as np

from rex.kernel import kernel

# Constants are passed to kernels as np.int64, since numba compiles again for each plain constant.
Integer = Any

PROBE_STEP = 6  # px between probes
MAX_SLOPE = 0.27  # 15 degrees: the steepest rule that is followed
SEED_PROBES = 4  # A rule is picked up where it is bare at this many probes in a row.
MIN_BARE_SHARE = 0.3  # of a rule's probes. The rest are crossed by writing, or have faded.
MIN_INKED_SHARE = 0.62  # of a rule's probes meet ink.
MAX_HIDDEN = 30  # probes for which a rule may be hidden by writing
MAX_FADED = 8  # probes for which a rule may be missing
MAX_DEVIATION = 1.0  # px that a rule may stray from where it was heading, plus
DEVIATION_PER_PROBE = 0.04  # px for each probe since it was last bare
MIN_GAIN = 0.06  # of the tracking filter, so that it still follows a bend far along a rule
THICKNESS_QUANTILE = 0.7  # of a rule's bare cross-sections, which is taken as its thickness
INITIAL_RULES = 64  # across the whole page, for which there is room before the table grows

# What a probe met where the rule was not bare. Where it was, its thickness is noted.
_PAPER, _WRITING = 0, -1
# The columns of the table of segments. A segment is the part of a rule from one probe to the next.
_PROBE, _START_Y, _END_Y, _THICKNESS = range(4)


def lift_ruling(
    mask: np.ndarray, thickest: float, shortest: float, upright: bool = True
) -> np.ndarray:
    """Erase rules from a mask.

    Parameters
    ----------
    mask : (height, width) ndarray of uint8
        1 on ink and 0 on paper, with an empty border. It must be contiguous, and is changed.
    thickest : float
        The greatest thickness of a rule, in pixels.
    shortest : float
        The least length of a rule, in pixels.
    upright : bool
        Whether to erase vertical rules as well as horizontal ones.

    Returns
    -------
    (n_pixels, 2) ndarray of int
        The y and x of the pixels that were erased.
    """
    erased = []
    for view in (mask, mask.T) if upright else (mask,):
        probes = np.ascontiguousarray(view[:, ::PROBE_STEP].T)
        segments = _find_rules(probes, int(thickest), int(shortest / PROBE_STEP))
        # With explicit strides, one kernel and one numba signature serve both directions.
        y_stride, x_stride = view.strides
        height, width = view.shape
        indices = _erase(mask.reshape(-1), y_stride, x_stride, height, width, segments)
        erased.append(np.column_stack(np.divmod(indices, mask.shape[1])))
    return np.concatenate(erased)


@kernel
def _cross_section(
    probe: np.ndarray, y: float, radius: Integer, max_thickness: int
) -> tuple[float, int]:
    """Return the centre and thickness of the ink nearest to `y`, or a thickness of 0 for none."""
    nearest = int(y + 0.5)
    for attempt in range(2 * radius + 1):
        first = nearest + (attempt + 1) // 2 * (1 if attempt % 2 else -1)  # 0, +1, -1, +2, ...
        if 0 < first < len(probe) - 1 and probe[first]:
            last = first
            while probe[first - 1] and last - first <= max_thickness:
                first -= 1
            while probe[last + 1] and last - first <= max_thickness:
                last += 1
            return (first + last) / 2, last - first + 1
    return y, 0


@kernel
def _track(
    probes: np.ndarray,
    start: int,
    direction: Integer,
    slope: float,
    max_thickness: int,
    centres: np.ndarray,
    thicknesses: np.ndarray,
) -> int:
    """Follow a rule one way with an alpha-beta filter, and return the last probe where it is bare.

    What each probe met is noted in `centres` and `thicknesses`.
    """
    y = centres[start]
    last_bare = start
    bare_count = SEED_PROBES
    faded_count = 0
    probe = start + direction
    while 0 <= probe < len(probes) and faded_count <= MAX_FADED:
        gap = abs(probe - last_bare)
        if gap > min(MAX_HIDDEN, 2 * bare_count):
            break
        expected = y + slope * (probe - last_bare)
        centre, thickness = _cross_section(probes[probe], expected, np.int64(1), max_thickness)
        centres[probe] = expected
        thicknesses[probe] = _WRITING if thickness else _PAPER
        faded_count = 0 if thickness else faded_count + 1
        error = centre - expected
        is_on_course = abs(error) <= MAX_DEVIATION + DEVIATION_PER_PROBE * gap
        if 0 < thickness <= max_thickness and is_on_course:
            bare_count += 1
            gain = max(1 / bare_count, MIN_GAIN)
            slope += error * gain * gain * 2 * direction
            y = expected + error * min(0.5, 4 * gain)
            last_bare = probe
            centres[probe] = y
            thicknesses[probe] = thickness
        probe += direction
    return last_bare


@kernel
def _seed_slope(
    probes: np.ndarray, start: int, start_y: float, thickness: int, max_thickness: int
) -> float:
    """Return the slope, in px per probe, at which ink goes on straight and evenly thick, or NaN."""
    max_rise = int(MAX_SLOPE * PROBE_STEP + 0.5)
    y = start_y
    slope = 0.0
    for step in range(1, SEED_PROBES + 1):
        # The first step finds the slope, and the others must keep to it.
        radius = max_rise if step == 1 else 1
        max_deviation = max_rise if step == 1 else MAX_DEVIATION
        centre, next_thickness = _cross_section(
            probes[start + step], y + slope, radius, max_thickness
        )
        if next_thickness == 0 or abs(next_thickness - thickness) > 1 + thickness // 4:
            return np.nan
        if abs(centre - y - slope) > max_deviation:
            return np.nan
        y = centre
        slope = (y - start_y) / step
    return slope


@kernel
def _rule_thickness(thicknesses: np.ndarray, histogram: np.ndarray) -> int:
    """Return the thickness of a track, or 0 if too little of it is bare or inked for a rule."""
    histogram[:] = 0
    bare_count = inked_count = 0
    for thickness in thicknesses:
        if thickness != _PAPER:
            inked_count += 1
        if thickness > 0:
            bare_count += 1
            histogram[thickness] += 1
    length = len(thicknesses)
    if bare_count < MIN_BARE_SHARE * length or inked_count < MIN_INKED_SHARE * length:
        return 0
    quantile = cumulative = 0
    while cumulative < THICKNESS_QUANTILE * bare_count:
        quantile += 1
        cumulative += histogram[quantile]
    return quantile


@kernel
def _find_rules(probes: np.ndarray, max_thickness: int, min_probes: int) -> np.ndarray:
    """Track every seed in `probes`, (n_probes, height), and return the table of segments."""
    probe_count, height = probes.shape
    segments = np.empty((probe_count * INITIAL_RULES, 4), np.float32)
    segment_count = 0
    is_claimed = np.zeros(probes.shape, np.bool_)
    centres = np.empty(probe_count + 1, np.float64)
    thicknesses = np.empty(probe_count, np.int64)
    histogram = np.empty(max_thickness + 1, np.int64)
    for start in range(0, probe_count - SEED_PROBES, SEED_PROBES):
        pixels = probes[start]
        for top in range(1, height - 1):
            if pixels[top] <= pixels[top - 1]:
                continue
            seed_y, seed_thickness = _cross_section(pixels, float(top), np.int64(0), max_thickness)
            if seed_thickness > max_thickness or is_claimed[start, int(seed_y)]:
                continue
            slope = _seed_slope(probes, start, seed_y, seed_thickness, max_thickness)
            if np.isnan(slope):
                continue

            centres[start] = seed_y
            thicknesses[start] = seed_thickness
            max_bare = min(max_thickness, seed_thickness + 1 + seed_thickness // 3)
            last = _track(probes, start, np.int64(1), slope, max_bare, centres, thicknesses)
            first = _track(probes, start, np.int64(-1), slope, max_bare, centres, thicknesses)
            length = last - first + 1
            if length < min_probes:
                continue
            thickness = _rule_thickness(thicknesses[first : last + 1], histogram)
            if thickness == 0:
                continue

            if segment_count + length + 1 > len(segments):
                grown = np.empty((2 * len(segments), 4), np.float32)
                for segment in range(segment_count):
                    for field in range(4):
                        grown[segment, field] = segments[segment, field]
                segments = grown
            for probe in range(max(first - 1, 0), last + 1):
                y = centres[max(probe, first)]
                segments[segment_count, _PROBE] = probe
                segments[segment_count, _START_Y] = y
                segments[segment_count, _END_Y] = centres[min(probe + 1, last)]
                segments[segment_count, _THICKNESS] = thickness
                segment_count += 1
                is_claimed[probe, max(int(y) - 1, 0) : int(y) + 2] = True
    return segments[:segment_count]


@kernel
def _erase(
    pixels: np.ndarray, y_stride: int, x_stride: int, height: int, width: int, segments: np.ndarray
) -> np.ndarray:
    """Erase each cross-section that is hardly thicker than its rule, and return the indices.

    `pixels` is the flattened mask. A thicker cross-section is a stroke that crosses the rule.
    """
    capacity = 0
    for segment in range(len(segments)):
        capacity += PROBE_STEP * (2 * int(segments[segment, _THICKNESS]) + 2)
    erased = np.empty(capacity, np.int64)
    count = 0
    for segment in range(len(segments)):
        start_y, end_y = segments[segment, _START_Y], segments[segment, _END_Y]
        thickness = int(segments[segment, _THICKNESS])
        max_thickness = thickness + 1 + thickness // 4
        start_x = int(segments[segment, _PROBE]) * PROBE_STEP
        for x in range(start_x, min(start_x + PROBE_STEP, width)):
            column = x * x_stride
            centre = int(start_y + (end_y - start_y) * (x - start_x) / PROBE_STEP + 0.5)
            for y in (centre, centre - 1, centre + 1):
                if not (0 < y < height - 1 and pixels[y * y_stride + column]):
                    continue
                top = bottom = y
                while pixels[(top - 1) * y_stride + column] and bottom - top < max_thickness:
                    top -= 1
                while pixels[(bottom + 1) * y_stride + column] and bottom - top < max_thickness:
                    bottom += 1
                if bottom - top < max_thickness:
                    for row in range(top, bottom + 1):
                        erased[count] = row * y_stride + column
                        pixels[erased[count]] = 0
                        count += 1
                break
    return erased[:count]
