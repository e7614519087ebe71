"""A pen's recording, brought to one rate whatever the tablet's own units and timing."""

from dataclasses import dataclass

import numpy as np

from rex.errors import NoHandwritingError

RATE = 100  # Hz
SHORTEST, LONGEST = (
    0.1,
    100,
)  # seconds that a signature takes. The range also tells the time's unit.
STRAIGHT = 0.01  # of its length, the least that a signature strays from a line
FEWEST = 10  # samples with the pen down


@dataclass(frozen=True)
class Recording:
    """From the first touch to the last, at RATE. y runs down the page."""

    points: np.ndarray  # (samples, 2)
    pressure: np.ndarray | None  # from 0 to 1
    down: np.ndarray  # whether the pen touches
    tilt: np.ndarray | None = None  # (samples, 2): the shadow of a pen of length 1, from above

    def strokes(self) -> list[np.ndarray]:
        """The samples of each stroke."""
        touching = np.flatnonzero(self.down)
        return np.split(touching, np.flatnonzero(np.diff(touching) > 1) + 1)


@dataclass(frozen=True)
class Acceleration:
    """From a pen that has an accelerometer and no position: its magnitude, at RATE."""

    magnitude: np.ndarray


def regular_acceleration(time: np.ndarray, axes: np.ndarray) -> Acceleration:
    if len(time) < FEWEST or not np.ptp(axes, axis=0).any():
        raise NoHandwritingError("it has too little movement to be a signature")
    seconds = _rising(time)
    grid = np.arange(0, seconds[-1], 1 / RATE)
    return Acceleration(np.interp(grid, seconds, np.linalg.norm(axes, axis=1)))


def regular(
    time: np.ndarray,
    points: np.ndarray,
    pressure: np.ndarray | None,
    starts: np.ndarray,
    tilt: np.ndarray | None = None,
) -> Recording:
    """`time` is in seconds or any thousandth of them. `starts` marks where strokes begin."""
    if pressure is not None and not np.ptp(pressure):
        pressure = None
    down = np.ones(len(time), bool) if pressure is None else pressure > 0
    if down.sum() < FEWEST or not np.ptp(points[down], axis=0).any():
        raise NoHandwritingError("it has too little movement to be a signature")
    narrow, wide = np.linalg.eigvalsh(np.cov(points[down].T))
    if narrow < STRAIGHT**2 * wide:
        raise NoHandwritingError("it is a straight line, and no signature")
    first, last = np.flatnonzero(down)[[0, -1]]
    kept = slice(first, last + 1)
    seconds = _rising(time[kept])
    grid = np.arange(0, seconds[-1] + 0.5 / RATE, 1 / RATE)
    step = np.searchsorted(seconds, grid, "left").clip(1, len(seconds) - 1)
    touching = (down[kept][step] & down[kept][step - 1] & ~starts[kept][step]) | (grid == 0)

    def at_rate(values: np.ndarray) -> np.ndarray:
        return np.interp(grid, seconds, values[kept])

    force = None if pressure is None else at_rate(pressure / pressure.max()) * touching
    tilted = tilt is not None and np.ptp(tilt, axis=0).any()
    tilt = np.apply_along_axis(at_rate, 0, tilt) if tilt is not None and tilted else None
    return Recording(np.apply_along_axis(at_rate, 0, points), force, touching, tilt)


def _rising(time: np.ndarray) -> np.ndarray:
    """Samples that share a timestamp are spread out up to the next."""
    stamps, firsts = np.unique(np.maximum.accumulate(time - time[0]), return_index=True)
    if len(stamps) < 2:
        raise NoHandwritingError("its time does not advance")
    usual = float(np.median(np.diff(stamps) / np.diff(firsts)))
    following = np.minimum(
        np.r_[np.diff(stamps), np.inf], usual * np.diff(np.r_[firsts, len(time)])
    )
    run = np.repeat(np.arange(len(stamps)), counts := np.diff(np.r_[firsts, len(time)]))
    spread = stamps[run] + following[run] * (np.arange(len(time)) - firsts[run]) / counts[run]
    return spread / 1000 ** np.floor(np.log(spread[-1] / SHORTEST) / np.log(LONGEST / SHORTEST))
