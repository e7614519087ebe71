"""Synthetic signatures, as a pen would record them: for the tests and the benchmarks."""

import numpy as np

from rex.signatures.pen.recording import RATE, Recording, regular

WAVES = 7


def samples(writer: int, attempt: int, forged: bool = False) -> np.ndarray:
    """Rows of x, y, seconds and pressure. A forger is slower, shakier, and further off."""
    habit, chance = np.random.default_rng(writer), np.random.default_rng([writer, attempt, forged])
    error, slowness = (0.3, 2.2) if forged else (0.1, 1)
    seconds = np.arange(0, 2.5 * slowness * chance.normal(1, 0.04), 1 / RATE)
    along = seconds / seconds[-1]
    along = along + error / 15 * np.sin(np.pi * along * chance.integers(2, 5)) * chance.normal()

    def waves() -> np.ndarray:
        cycles, phases = habit.uniform(2, 13, WAVES), habit.uniform(0, 7, WAVES)
        phases = phases + chance.normal(0, 2 * error, WAVES)
        heights = chance.normal(1, error, WAVES) * 4 / cycles
        return np.sin(2 * np.pi * along[:, None] * cycles + phases) @ heights

    x, y, force = 20 * along + waves(), 1.5 * waves(), np.exp(0.2 * waves())
    x, y = (own + forged * 0.04 * np.sin(chance.uniform(45, 60) * seconds) for own in (x, y))
    return np.c_[x, y, seconds, force]


def recording(writer: int, attempt: int, forged: bool = False) -> Recording:
    rows = samples(writer, attempt, forged)
    return regular(rows[:, 2], rows[:, :2], rows[:, 3], np.zeros(len(rows), bool))
