"""Compare two recordings moment by moment, after warping one's time onto the other's."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.signatures.pen.recording import RATE, Recording
from rex.signatures.pen.warping import warp

SMOOTHING = 1.0  # samples: the deviation of the blur that hides a tablet's grain
STALL = 0.1  # the cost of a step that advances only one recording
MIRRORED = 0.62  # of the cost as it is, that a recording has when turned, if it was upside down
MOST_SAMPLES = 1200  # A longer recording is thinned, since warping costs their product.
# Each channel's columns, and their weight in finding the path.
CHANNELS = {
    "position": (slice(0, 2), 0.5),
    "velocity": (slice(2, 4), 1.0),
    "direction": (slice(4, 6), 1.0),
    "speed": (slice(6, 7), 0.7),
    "acceleration": (slice(7, 9), 0.5),
    "turning": (slice(9, 10), 0.5),
    "pressure": (slice(10, 12), 0.7),
}
_WEIGHTS = np.concatenate([[weight] * (own.stop - own.start) for own, weight in CHANNELS.values()])
WAYS = (*CHANNELS, "the movement as a whole")
WHOLES = ("rhythm", "the worst moments", "the tilt of the pen", "the play of its tilt")
STILL = 0.005  # of a pen's length: less play of tilt is the tablet's grain


@dataclass(frozen=True)
class Motion:
    recording: Recording
    moments: np.ndarray  # the samples of the recording that are compared
    series: np.ndarray  # (moments, 12), without units
    speed: np.ndarray  # as a multiple of its mean
    force: np.ndarray
    tilt: np.ndarray  # (moments, 4): as it is, and standardised; NaN if it was not recorded
    traits: dict[str, float]  # of the whole; those that cannot be negative, as logarithms


@dataclass(frozen=True)
class Match:
    costs: np.ndarray  # (channels + 1, samples): how unlike its partners each moment is
    path: np.ndarray
    wholes: tuple[float, ...]  # as named in WHOLES


def prepare(recording: Recording, with_pressure: bool) -> Motion:
    """Without pressure, whether the pen touches takes its place."""
    down = recording.down
    points = _smooth(recording.points - recording.points[down].mean(axis=0))
    spread = points[down].std(axis=0)
    spread = spread + 0.05 * spread.max()
    velocity = np.gradient(points, axis=0)
    speed = np.hypot(*velocity.T)
    usual = speed[down].mean() + 1e-9
    direction = velocity / (speed + 0.05 * usual)[:, None]
    turning = direction[:, 0] * np.gradient(direction[:, 1]) - direction[:, 1] * np.gradient(
        direction[:, 0]
    )
    force = recording.pressure if with_pressure and recording.pressure is not None else down * 1.0
    force = _smooth(force[:, None])
    parts = (
        np.sqrt(speed),
        np.gradient(velocity, axis=0),
        turning,
        force,
        np.gradient(force, axis=0),
    )
    series = np.c_[
        points / spread, _standard(velocity), 1.4 * direction, _standard(np.column_stack(parts))
    ]
    slower = np.diff(speed) < 0
    traits = {
        "duration": len(points) / RATE,
        "writing time": down.sum() / RATE,
        "proportion": spread[0] / spread[1],
        "length": speed[down].sum() / np.hypot(*spread),
        "lifts": 2 + (down[1:] < down[:-1]).sum(),
        "hesitations": 2 + (slower[1:] > slower[:-1]).sum(),
        "pressure": force[down].mean(),
        "play of pressure": 0.01 + force[down].std(),
        "play of speed": speed[down].std() / usual,
        "pace": usual / np.hypot(*spread),
    }
    logarithms = {name: float(np.log(value + 1e-6)) for name, value in traits.items()}
    # Tablets differ in what they record of a lifted pen, and so do two signatures of one writer.
    moments = np.flatnonzero(down | np.roll(down, 1) | np.roll(down, -1))
    moments = moments[:: len(moments) // MOST_SAMPLES + 1]
    tilt = np.full((len(moments), 2), np.nan) if recording.tilt is None else recording.tilt[moments]
    steps = velocity[down] @ (1, 1j)
    leaning = (steps**2 / (np.abs(steps) + 1e-9)).sum() / (np.abs(steps).sum() + 1e-9)
    signed = {
        "slant": leaning.imag,
        "flatness": leaning.real,
        "weight above or below": ((points[down, 1] / spread[1]) ** 3).mean() / 3,
        "tilt across": tilt[:, 0].mean(),
        "tilt along": tilt[:, 1].mean(),
        "amount of play of tilt": np.log(np.hypot(*tilt.std(axis=0)) + STILL),
    }
    return Motion(
        recording,
        moments,
        series[moments],
        speed[moments] / usual,
        force[moments, 0],
        np.c_[tilt, (tilt - tilt.mean(axis=0)) / (tilt.std(axis=0) + STILL)],
        logarithms | {name: float(value) for name, value in signed.items()},
    )


def match(one: Motion, other: Motion) -> tuple[Match, Match]:
    """Both ways."""
    _, path = warp(one.series * _WEIGHTS, other.series * _WEIGHTS, STALL)
    squares = (one.series[path[:, 0]] - other.series[path[:, 1]]) ** 2
    costs = np.sqrt(
        [*(squares[:, own].sum(axis=1) for own, _ in CHANNELS.values()), squares @ _WEIGHTS**2]
    )
    stalling = 2 - (len(one.series) + len(other.series)) / len(path)
    tilts = (one.tilt[path[:, 0]] - other.tilt[path[:, 1]]).T
    wholes = (
        stalling,
        np.quantile(costs[-1], 0.75),
        *np.hypot(tilts[::2], tilts[1::2]).mean(axis=1),
    )
    first, second = (
        Match(
            np.array([np.bincount(own[:, 0], row) for row in costs]) / np.bincount(own[:, 0]),
            own,
            wholes,
        )
        for own in (path, path[:, ::-1])
    )
    return first, second


def _smooth(columns: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(columns, (1, 7), 0, sigmaY=SMOOTHING, borderType=cv2.BORDER_REPLICATE)


def _standard(columns: np.ndarray) -> np.ndarray:
    return (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)


def is_upside_down(one: Motion, other: Motion) -> bool:
    """A table does not say which way its y runs."""
    mine, theirs = (own.series[:, 1:4:2] for own in (one, other))
    return warp(-mine, theirs, STALL)[0] < MIRRORED * warp(mine, theirs, STALL)[0]
