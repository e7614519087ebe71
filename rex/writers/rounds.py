"""What every method of identification reports after each round, and how a stranger is known."""

from dataclasses import dataclass

import numpy as np

# Deviations by which a known writer's scores are taken to exceed a stranger's. If the first makes
# strangers of nearly all, the hands are more likely just close, and the second is used.
GAPS = (3, 2)
NEARLY_ALL = 0.95
TAILS = 12  # degrees of freedom of a known writer's scores: a short or smudged sample scores low


@dataclass(frozen=True)
class Round:
    writers: np.ndarray  # (documents, candidates): every writer, or each document's likeliest
    scores: np.ndarray  # of those: higher is more alike
    others: np.ndarray  # the scores of writers who are not the best: all of them, or a sample
    stranger: np.ndarray  # each document's chance of being by none of the writers
    adopted: np.ndarray  # whether it was learnt from in this round, without having a label
    votes: tuple[np.ndarray, np.ndarray]  # the writer that each view would choose

    @property
    def best(self) -> np.ndarray:
        return best_of(self.writers, self.scores)


def best_of(writers: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return writers[np.arange(len(scores)), scores.argmax(axis=1)]


def every_writer(known: np.ndarray) -> np.ndarray:
    """As the candidates of each document."""
    return np.broadcast_to(np.arange(known.max() + 1), (len(known), known.max() + 1))


def not_best(scores: np.ndarray) -> np.ndarray:
    return scores[scores < scores.max(axis=1, keepdims=True)]


def chance_of_stranger(scores: np.ndarray, unlabelled: np.ndarray) -> np.ndarray:
    """A second-best score is what a document would get if its own writer were not known.

    So best scores are a mixture of scores like those and of higher ones. EM finds the shares.
    """
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    low, spread = second[unlabelled].mean(), second[unlabelled].std() + 0.05 * scores.std() + 1e-9
    wide, close = (_mixture(best, best[unlabelled], low, spread, gap) for gap in GAPS)
    return close if wide[unlabelled].mean() > NEARLY_ALL else wide


def _mixture(
    best: np.ndarray, seen: np.ndarray, low: float, spread: float, gap: float
) -> np.ndarray:
    high, width, share = max(np.quantile(seen, 0.75), low + gap * spread), 2 * spread, 0.3

    def chance(values: np.ndarray) -> np.ndarray:
        values = values.clip(low, high)
        strange = share * np.exp(-0.5 * ((values - low) / spread) ** 2) / spread
        known = (1 + ((values - high) / width) ** 2 / TAILS) ** (-(TAILS + 1) / 2) / width
        return strange / (strange + (1 - share) * known)

    for _ in range(30):
        known = 1 - chance(seen) + 1e-9
        share = (len(seen) - known.sum() + 1) / (len(seen) + 4)
        high = max(np.average(seen, weights=known), low + gap * spread)
        width = max(np.sqrt(np.average((seen - high) ** 2, weights=known)), spread)
    return chance(best)
