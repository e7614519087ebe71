"""Compare two recordings moment by moment, after dynamic time warping."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.signatures.pen.recording import RATE, Recording
from rex.signatures.pen.warping import warp

SMOOTHING = 1.0  # samples: the sigma of the Gaussian blur that hides a tablet's grain
STALL_PENALTY = 0.1  # the cost of a step that advances only one recording
MAX_FLIPPED_COST = 0.62  # A recording is upside down if flipping it leaves this share of the cost.
MAX_SAMPLES = 1200  # A longer recording is thinned, since warping costs the product of the lengths.
TILT_NOISE = 0.005  # of a pen's length. Less play of tilt than this is the tablet's grain.
WORST_QUANTILE = 0.75  # The worst moments are those whose cost lies above this quantile.
# Each channel has its columns in `Motion.series`, and its weight in finding the path.
CHANNELS = {
    "position": (slice(0, 2), 0.5),
    "velocity": (slice(2, 4), 1.0),
    "direction": (slice(4, 6), 1.0),
    "speed": (slice(6, 7), 0.7),
    "acceleration": (slice(7, 9), 0.5),
    "turning": (slice(9, 10), 0.5),
    "pressure": (slice(10, 12), 0.7),
}
_WEIGHTS = np.concatenate(
    [[weight] * (columns.stop - columns.start) for columns, weight in CHANNELS.values()]
)
_VERTICAL_COLUMNS = slice(1, 4, 2)  # y and its velocity
# The names that a user sees. A local distance has a value at each moment, and a global one has not.
LOCAL_DISTANCES = (*CHANNELS, "the movement as a whole")
GLOBAL_DISTANCES = ("rhythm", "the worst moments", "the tilt of the pen", "the play of its tilt")


@dataclass(frozen=True)
class Motion:
    """The features of a recording.

    Attributes
    ----------
    recording : Recording
    moments : (moments,) ndarray of int
        The samples of the recording that are compared.
    series : (moments, 12) ndarray
        The `CHANNELS`, without units.
    speed : (moments,) ndarray
        As a multiple of its mean.
    force : (moments,) ndarray
        The smoothed pressure, from 0 to 1.
    tilt : (moments, 4) ndarray
        The tilt as it is, and then standardised. It is NaN if it was not recorded.
    traits : dict
        Global features by name. Those that cannot be negative are logarithms.
    """

    recording: Recording
    moments: np.ndarray
    series: np.ndarray
    speed: np.ndarray
    force: np.ndarray
    tilt: np.ndarray
    traits: dict[str, float]


@dataclass(frozen=True)
class Match:
    """The distances from one recording to another."""

    costs: np.ndarray  # (LOCAL_DISTANCES, moments): how unlike its partners each moment is
    path: np.ndarray  # (steps, 2): the warping path, with this recording's moments first
    global_distances: tuple[float, ...]  # as named in GLOBAL_DISTANCES


def prepare(recording: Recording, with_pressure: bool) -> Motion:
    """Compute the time series and the global features of a recording.

    Parameters
    ----------
    recording : Recording
    with_pressure : bool
        If false, or if no pressure was recorded, whether the pen touches takes its place.

    Returns
    -------
    Motion
    """
    down = recording.down
    points = _smooth(recording.points - recording.points[down].mean(axis=0))
    spread = points[down].std(axis=0)
    spread = spread + 0.05 * spread.max()  # The height of a flat signature is not blown up.
    velocity = np.gradient(points, axis=0)
    speed = np.hypot(*velocity.T)
    mean_speed = speed[down].mean() + 1e-9
    direction = velocity / (speed + 0.05 * mean_speed)[:, None]  # It fades as the pen stops.
    if with_pressure and recording.pressure is not None:
        force = _smooth(recording.pressure[:, None])
    else:
        force = _smooth(down.astype(float)[:, None])
    series = _series(points / spread, velocity, speed, direction, force)

    # Tablets differ in what they record of a lifted pen, and so do two signatures of one writer.
    moments = np.flatnonzero(down | np.roll(down, 1) | np.roll(down, -1))
    moments = moments[:: len(moments) // MAX_SAMPLES + 1]
    tilt = np.full((len(moments), 2), np.nan) if recording.tilt is None else recording.tilt[moments]
    standard_tilt = (tilt - tilt.mean(axis=0)) / (tilt.std(axis=0) + TILT_NOISE)

    traits = _positive_traits(down, spread, speed, mean_speed, force)
    traits |= _signed_traits(points[down, 1] / spread[1], velocity[down], tilt)
    return Motion(
        recording=recording,
        moments=moments,
        series=series[moments],
        speed=speed[moments] / mean_speed,
        force=force[moments, 0],
        tilt=np.c_[tilt, standard_tilt],
        traits=traits,
    )


def match(first: Motion, second: Motion) -> tuple[Match, Match]:
    """Warp two recordings onto each other, and measure the distances along the path.

    Parameters
    ----------
    first, second : Motion

    Returns
    -------
    forward, backward : Match
        The costs at the moments of `first`, and at those of `second`.
    """
    _, path = warp(first.series * _WEIGHTS, second.series * _WEIGHTS, STALL_PENALTY)
    squares = (first.series[path[:, 0]] - second.series[path[:, 1]]) ** 2
    by_channel = [squares[:, columns].sum(axis=1) for columns, _ in CHANNELS.values()]
    step_costs = np.sqrt([*by_channel, squares @ _WEIGHTS**2])

    stalled_share = 2 - (len(first.series) + len(second.series)) / len(path)
    tilt_differences = (first.tilt[path[:, 0]] - second.tilt[path[:, 1]]).T
    tilt_distances = np.hypot(tilt_differences[::2], tilt_differences[1::2]).mean(axis=1)
    distances = (stalled_share, np.quantile(step_costs[-1], WORST_QUANTILE), *tilt_distances)

    forward = Match(_mean_by_moment(step_costs, path[:, 0]), path, distances)
    backward = Match(_mean_by_moment(step_costs, path[:, 1]), path[:, ::-1], distances)
    return forward, backward


def is_upside_down(motion: Motion, reference: Motion) -> bool:
    """Return whether `motion` fits `reference` far better once its y is negated.

    A table does not say which way its y runs.
    """
    vertical = motion.series[:, _VERTICAL_COLUMNS]
    reference_vertical = reference.series[:, _VERTICAL_COLUMNS]
    flipped_cost, _ = warp(-vertical, reference_vertical, STALL_PENALTY)
    cost, _ = warp(vertical, reference_vertical, STALL_PENALTY)
    return flipped_cost < MAX_FLIPPED_COST * cost


def _series(
    position: np.ndarray,
    velocity: np.ndarray,
    speed: np.ndarray,
    direction: np.ndarray,
    force: np.ndarray,
) -> np.ndarray:
    """Stack the `CHANNELS` into (samples, 12), each column with a deviation of about 1."""
    cosine, sine = direction.T
    turning = cosine * np.gradient(sine) - sine * np.gradient(cosine)
    acceleration = np.gradient(velocity, axis=0)
    force_change = np.gradient(force, axis=0)
    dynamics = np.column_stack((np.sqrt(speed), acceleration, turning, force, force_change))
    return np.c_[position, _standardise(velocity), 1.4 * direction, _standardise(dynamics)]


def _positive_traits(
    down: np.ndarray, spread: np.ndarray, speed: np.ndarray, mean_speed: float, force: np.ndarray
) -> dict[str, float]:
    """Return the logarithms of the global features that cannot be negative."""
    size = np.hypot(*spread)
    slowing = np.diff(speed) < 0
    traits = {
        "duration": len(down) / RATE,
        "writing time": down.sum() / RATE,
        "proportion": spread[0] / spread[1],
        "length": speed[down].sum() / size,
        "lifts": 2 + (down[:-1] & ~down[1:]).sum(),
        "hesitations": 2 + (~slowing[:-1] & slowing[1:]).sum(),
        "pressure": force[down].mean(),
        "play of pressure": 0.01 + force[down].std(),
        "play of speed": speed[down].std() / mean_speed,
        "pace": mean_speed / size,
    }
    return {name: float(np.log(value + 1e-6)) for name, value in traits.items()}


def _signed_traits(heights: np.ndarray, velocity: np.ndarray, tilt: np.ndarray) -> dict[str, float]:
    """Return the global features that have a sign. The first two arrays have the pen down."""
    steps = velocity @ (1, 1j)
    # Squaring a complex step doubles its angle, so that opposite directions count as one.
    orientation = (steps**2 / (np.abs(steps) + 1e-9)).sum() / (np.abs(steps).sum() + 1e-9)
    traits = {
        "slant": orientation.imag,
        "flatness": orientation.real,
        "weight above or below": (heights**3).mean() / 3,
        "tilt across": tilt[:, 0].mean(),
        "tilt along": tilt[:, 1].mean(),
        "amount of play of tilt": np.log(np.hypot(*tilt.std(axis=0)) + TILT_NOISE),
    }
    return {name: float(value) for name, value in traits.items()}


def _mean_by_moment(step_costs: np.ndarray, moment_of_step: np.ndarray) -> np.ndarray:
    sums = np.array([np.bincount(moment_of_step, costs) for costs in step_costs])
    return sums / np.bincount(moment_of_step)


def _smooth(columns: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(columns, (1, 7), 0, sigmaY=SMOOTHING, borderType=cv2.BORDER_REPLICATE)


def _standardise(columns: np.ndarray) -> np.ndarray:
    return (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)
