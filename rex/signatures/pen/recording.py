"""A pen's recording, resampled to one rate whatever the tablet's units and timing."""

from dataclasses import dataclass

import numpy as np

from rex.errors import NoHandwritingError

RATE = 100  # Hz
# The time that a signature takes. The range spans a factor of 1,000, so it also tells the unit.
MIN_SECONDS = 0.1
MAX_SECONDS = 100
MIN_BREADTH = 0.01  # of its length: how far a signature must stray from a straight line
MIN_SAMPLES = 10  # with the pen down


@dataclass(frozen=True)
class Recording:
    """The pen from its first touch to its last, sampled at `RATE`.

    Attributes
    ----------
    points : (samples, 2) ndarray
        x and y in the tablet's units. y runs down the page.
    pressure : (samples,) ndarray or None
        From 0 to 1, if it was recorded.
    down : (samples,) ndarray of bool
        Whether the pen touches the tablet.
    tilt : (samples, 2) ndarray or None
        The shadow that a pen of length 1 casts when lit from above, if its angles were recorded.
    """

    points: np.ndarray
    pressure: np.ndarray | None
    down: np.ndarray
    tilt: np.ndarray | None = None

    def strokes(self) -> list[np.ndarray]:
        """Return the indices of the samples of each stroke."""
        touching = np.flatnonzero(self.down)
        return np.split(touching, np.flatnonzero(np.diff(touching) > 1) + 1)


@dataclass(frozen=True)
class Acceleration:
    """The recording of a pen that has an accelerometer and no position."""

    magnitude: np.ndarray  # (samples,) at RATE, in the sensor's units


def resample_acceleration(time: np.ndarray, axes: np.ndarray) -> Acceleration:
    """Interpolate the magnitude of an accelerometer's readings linearly, at `RATE`.

    Parameters
    ----------
    time : (n,) ndarray
        In seconds, milliseconds, microseconds or nanoseconds.
    axes : (n, 1 to 3) ndarray
        The acceleration along each axis.

    Returns
    -------
    Acceleration
    """
    if len(time) < MIN_SAMPLES or not np.ptp(axes, axis=0).any():
        raise NoHandwritingError("it has too little movement to be a signature")
    seconds = _rising_seconds(time)
    grid = np.arange(0, seconds[-1], 1 / RATE)
    return Acceleration(np.interp(grid, seconds, np.linalg.norm(axes, axis=1)))


def resample_recording(
    time: np.ndarray,
    points: np.ndarray,
    pressure: np.ndarray | None,
    stroke_starts: np.ndarray,
    tilt: np.ndarray | None = None,
) -> Recording:
    """Interpolate a tablet's samples linearly at `RATE`, from the first touch to the last.

    Parameters
    ----------
    time : (n,) ndarray
        In seconds, milliseconds, microseconds or nanoseconds.
    points : (n, 2) ndarray
        x and y, in any one unit.
    pressure : (n,) ndarray or None
        In any unit, and 0 where the pen is lifted. A constant pressure counts as none.
    stroke_starts : (n,) ndarray of bool
        Whether a stroke begins at each sample.
    tilt : (n, 2) ndarray, optional
        As in `Recording`. A constant tilt counts as none.

    Returns
    -------
    Recording

    Raises
    ------
    NoHandwritingError
        If the pen hardly moves, or moves in a straight line.
    """
    if pressure is not None and not np.ptp(pressure):
        pressure = None
    down = np.ones(len(time), bool) if pressure is None else pressure > 0
    _check_movement(points[down])
    first, last = np.flatnonzero(down)[[0, -1]]
    kept = slice(first, last + 1)
    seconds = _rising_seconds(time[kept])
    grid = np.arange(0, seconds[-1] + 0.5 / RATE, 1 / RATE)

    # The pen touches between two samples if both touch, and they belong to one stroke.
    after = np.searchsorted(seconds, grid, "left").clip(1, len(seconds) - 1)
    touching = down[kept][after] & down[kept][after - 1] & ~stroke_starts[kept][after]
    touching |= grid == 0

    def on_grid(values: np.ndarray) -> np.ndarray:
        return np.interp(grid, seconds, values[kept])

    if pressure is not None:
        pressure = np.where(touching, 1.0, 0.0) * on_grid(pressure / pressure.max())
    if tilt is not None and np.ptp(tilt, axis=0).any():
        tilt = np.apply_along_axis(on_grid, 0, tilt)
    else:
        tilt = None
    return Recording(np.apply_along_axis(on_grid, 0, points), pressure, touching, tilt)


def _check_movement(points: np.ndarray) -> None:
    if len(points) < MIN_SAMPLES or not np.ptp(points, axis=0).any():
        raise NoHandwritingError("it has too little movement to be a signature")
    minor_variance, major_variance = np.linalg.eigvalsh(np.cov(points.T))
    if minor_variance < MIN_BREADTH**2 * major_variance:
        raise NoHandwritingError("it is a straight line, and no signature")


def _rising_seconds(time: np.ndarray) -> np.ndarray:
    """Convert timestamps to seconds from the start that rise strictly.

    A run of samples that share a timestamp is spread out, at most up to the next timestamp.
    """
    stamps, run_starts = np.unique(np.maximum.accumulate(time - time[0]), return_index=True)
    if len(stamps) < 2:
        raise NoHandwritingError("its time does not advance")
    usual_step = float(np.median(np.diff(stamps) / np.diff(run_starts)))
    run_lengths = np.diff(np.r_[run_starts, len(time)])
    run_durations = np.minimum(np.r_[np.diff(stamps), np.inf], usual_step * run_lengths)
    run = np.repeat(np.arange(len(stamps)), run_lengths)
    index_in_run = np.arange(len(time)) - run_starts[run]
    elapsed = stamps[run] + run_durations[run] * index_in_run / run_lengths[run]
    thousands = np.floor(np.log(elapsed[-1] / MIN_SECONDS) / np.log(MAX_SECONDS / MIN_SECONDS))
    return elapsed / 1000**thousands
