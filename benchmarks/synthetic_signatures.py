"""Synthetic signatures, as a pen would record them, for the benchmarks and the tests."""

import numpy as np

from rex.signatures.pen.recording import RATE, Recording, resample_recording

WAVES = 7  # sine waves that are summed in each of x, y and pressure
SECONDS = 2.5  # that the writer takes
WRITER_ERROR = 0.1  # the relative deviation of each wave from the writer's habit
FORGER_ERROR = 0.3
FORGER_SLOWNESS = 2.2  # times as long as the writer takes
FORGER_TREMOR = 0.04  # in a signature about 20 wide


def samples(writer: int, attempt: int, forged: bool = False) -> np.ndarray:
    """Return (samples, 4): x, y, seconds and pressure. A forger is slower, shakier and further off.

    `writer` seeds the form of the signature, and `attempt` seeds the variation.
    """
    habit = np.random.default_rng(writer)
    chance = np.random.default_rng([writer, attempt, forged])
    error = FORGER_ERROR if forged else WRITER_ERROR
    duration = SECONDS * FORGER_SLOWNESS if forged else SECONDS
    seconds = np.arange(0, duration * chance.normal(1, 0.04), 1 / RATE)
    progress = seconds / seconds[-1]
    uneven_pace = error / 15 * np.sin(np.pi * progress * chance.integers(2, 5)) * chance.normal()
    progress = progress + uneven_pace

    def waves() -> np.ndarray:
        cycles = habit.uniform(2, 13, WAVES)
        phases = habit.uniform(0, 7, WAVES) + chance.normal(0, 2 * error, WAVES)
        heights = chance.normal(1, error, WAVES) * 4 / cycles
        return np.sin(2 * np.pi * progress[:, None] * cycles + phases) @ heights

    x = 20 * progress + waves()
    y = 1.5 * waves()
    pressure = np.exp(0.2 * waves())
    if forged:
        x += FORGER_TREMOR * np.sin(chance.uniform(45, 60) * seconds)
        y += FORGER_TREMOR * np.sin(chance.uniform(45, 60) * seconds)
    return np.c_[x, y, seconds, pressure]


def recording(writer: int, attempt: int, forged: bool = False) -> Recording:
    """Return the same signature as a recording of one stroke."""
    x, y, seconds, pressure = samples(writer, attempt, forged).T
    return resample_recording(seconds, np.c_[x, y], pressure, np.zeros(len(seconds), bool))
