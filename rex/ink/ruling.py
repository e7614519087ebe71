"""Lift ruled lines and frames off the page, and leave the strokes that cross them.

A rule is thin, smooth and far longer than any letter. It is followed from probe to probe, through
the writing that crosses it and over gaps where it has faded, so it may be tilted or gently bent.
"""

from typing import Any

import numpy as np

from rex.kernel import kernel

Whole = Any  # an int, or np.int64(constant): numba would compile again for each plain constant

PROBE_STEP = 6  # px between the cross-sections that are looked at
STEEPEST = 0.27  # 15 degrees, as a slope: the steepest ruling that is followed
SEED_PROBES = 4  # A rule is picked up where this many probes in a row see it alone.
LEAST_BARE = 0.3  # of a rule's probes see it alone; the rest are crossed by writing or faded
LEAST_INKED = 0.62  # of a rule's probes meet ink
LONGEST_HIDDEN = 30  # probes for which a rule may be hidden by writing
LONGEST_FADED = 8  # probes for which a rule may be missing
BEND = 1.0  # px that a rule may stray from where it was heading


def lift_ruling(
    mask: np.ndarray, thickest: float, shortest: float, upright: bool = True
) -> np.ndarray:
    """Clear level rules, and `upright` ones, from `mask`. Returns (pixels, 2) y and x."""
    lifted = []
    for view in (mask, mask.T)[: 1 + upright]:
        # Strides make one kernel serve both directions, and one signature for numba.
        flat, (down, along) = mask.reshape(-1), view.strides
        probes = np.ascontiguousarray(view[:, ::PROBE_STEP].T)
        courses = _follow(probes, int(thickest), int(shortest / PROBE_STEP))
        cleared = _clear(flat, down, along, view.shape[0], view.shape[1], courses)
        lifted.append(np.column_stack(np.divmod(cleared, mask.shape[1])))
    return np.concatenate(lifted)


@kernel
def _section(probe: np.ndarray, y: float, reach: Whole, thickest: int) -> tuple[float, int]:
    """The centre and thickness of the ink nearest `y`; thickness 0 if there is none."""
    nearest = int(y + 0.5)
    for offset in range(2 * reach + 1):
        first = nearest + (offset + 1) // 2 * (1 if offset % 2 else -1)
        if 0 < first < len(probe) - 1 and probe[first]:
            last = first
            while probe[first - 1] and last - first <= thickest:
                first -= 1
            while probe[last + 1] and last - first <= thickest:
                last += 1
            return (first + last) / 2, last - first + 1
    return y, 0


@kernel
def _track(
    probes: np.ndarray,
    start: int,
    step: Whole,
    slope: float,
    thickest: int,
    centres: np.ndarray,
    widths: np.ndarray,
) -> int:
    """Follow a rule one way, noting what each probe met. Returns the last that saw it alone."""
    y, last, faded, seen = centres[start], start, 0, SEED_PROBES
    at = start + step
    while 0 <= at < len(probes) and faded <= LONGEST_FADED:
        since = abs(at - last)
        if since > min(LONGEST_HIDDEN, 2 * seen):
            break
        expected = y + slope * (at - last)
        centre, width = _section(probes[at], expected, np.int64(1), thickest)
        centres[at], widths[at] = expected, -min(width, 1)
        faded = 0 if width else faded + 1
        if 0 < width <= thickest and abs(centre - expected) <= BEND + 0.04 * since:
            seen += 1
            gain = max(1 / seen, 0.06)
            slope += (centre - expected) * gain * gain * 2 * step
            y, last = expected + (centre - expected) * min(0.5, 4 * gain), at
            centres[at], widths[at] = y, width
        at += step
    return last


@kernel
def _follow(probes: np.ndarray, thickest: int, shortest: int) -> np.ndarray:
    """Rules as rows of (probe, centre, centre at the next probe, thickness)."""
    count, extent = probes.shape
    courses = np.empty((count * 64, 4), np.float32)
    taken = np.zeros(probes.shape, np.bool_)
    centres, widths = np.empty(count + 1, np.float64), np.empty(count, np.int64)
    tally = np.empty(thickest + 1, np.int64)
    found, reach = 0, int(STEEPEST * PROBE_STEP + 0.5)
    for start in range(0, count - SEED_PROBES, SEED_PROBES):
        probe = probes[start]
        for top in range(1, extent - 1):
            if probe[top] <= probe[top - 1]:
                continue
            first, width = _section(probe, float(top), np.int64(0), thickest)
            if width > thickest or taken[start, int(first)]:
                continue
            y, slope, steps = first, 0.0, 0
            while steps < SEED_PROBES:
                ahead = probes[start + steps + 1]
                centre, seen = _section(ahead, y + slope, 1 if steps else reach, thickest)
                stray = abs(centre - y - slope) > (BEND if steps else reach)
                if seen == 0 or abs(seen - width) > 1 + width // 4 or stray:
                    break
                y, steps = centre, steps + 1
                slope = (y - first) / steps
            if steps < SEED_PROBES:
                continue
            centres[start], widths[start] = first, width
            alone = min(thickest, width + 1 + width // 3)
            end = _track(probes, start, np.int64(1), slope, alone, centres, widths)
            begin = _track(probes, start, np.int64(-1), slope, alone, centres, widths)
            tally[:] = 0
            bare = inked = 0
            for at in range(begin, end + 1):
                inked += widths[at] != 0
                if widths[at] > 0:
                    bare += 1
                    tally[widths[at]] += 1
            span = end - begin + 1
            if span < shortest or bare < LEAST_BARE * span or inked < LEAST_INKED * span:
                continue
            usual, below = 0, 0
            while below < 0.7 * bare:
                usual += 1
                below += tally[usual]
            if found + span + 1 > len(courses):
                grown = np.empty((2 * len(courses), 4), np.float32)
                for row in range(found):
                    for column in range(4):
                        grown[row, column] = courses[row, column]
                courses = grown
            for at in range(max(begin - 1, 0), end + 1):
                here, there = centres[max(at, begin)], centres[min(at + 1, end)]
                courses[found, 0], courses[found, 1] = at, here
                courses[found, 2], courses[found, 3] = there, usual
                taken[at, max(int(here) - 1, 0) : int(here) + 2] = True
                found += 1
    return courses[:found]


@kernel
def _clear(
    flat: np.ndarray, down: int, along: int, height: int, width: int, courses: np.ndarray
) -> np.ndarray:
    """Clear each cross-section that is no thicker than its rule. Returns the flat indices."""
    room = 0
    for course in range(len(courses)):
        room += PROBE_STEP * (2 * int(courses[course, 3]) + 2)
    cleared, count = np.empty(room, np.int64), 0
    for course in range(len(courses)):
        here, there = courses[course, 1], courses[course, 2]
        thickest = int(courses[course, 3]) + 1 + int(courses[course, 3]) // 4
        begin = int(courses[course, 0]) * PROBE_STEP
        for x in range(begin, min(begin + PROBE_STEP, width)):
            centre = int(here + (there - here) * (x - begin) / PROBE_STEP + 0.5)
            for y in (centre, centre - 1, centre + 1):
                if 0 < y < height - 1 and flat[y * down + x * along]:
                    first = last = y
                    while flat[(first - 1) * down + x * along] and last - first < thickest:
                        first -= 1
                    while flat[(last + 1) * down + x * along] and last - first < thickest:
                        last += 1
                    if last - first < thickest:
                        for row in range(first, last + 1):
                            cleared[count] = row * down + x * along
                            flat[cleared[count]] = 0
                            count += 1
                    break
    return cleared[:count]
