"""The default method: a weighted sum of distances, each relative to the known signatures' own.

The same code serves scans and pens. Only the matcher and the fitted weights differ. A matcher is a
module with `match`, `LOCAL_DISTANCES` and `GLOBAL_DISTANCES`. Here a vector of distances has three
parts: the local distances, the same with the stable places counting more, and the global distances.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from rex.signatures.pen import matching as pen
from rex.signatures.scanned import matching as scanned
from rex.signatures.scanned.features import TRAITS_IN_PIXELS

type Prepared = Any  # a `Scan` or a `Motion`, according to the kind
type MatchPair = tuple[Any, Any]  # the matcher's `Match` forward, and backward
type MatchCache = dict[tuple[int, int], MatchPair]  # by the `id` of two known signatures

MATCHERS: dict[str, Any] = {"scan": scanned, "pen": pen}
FITTED_COUNTS = (1, 2, 3, 5)  # There are weights for each of these numbers of known signatures.
EPSILON = 1e-3  # keeps the logarithm of a perfect match finite
# These two are shares of the usual distance between two known signatures.
COPY_DISTANCE = 0.45  # No hand repeats itself so well.
SUSPECT_DISTANCE = 1.0  # Below this, a scan is tested for being a copy.
MIN_RESCALING = 0.2  # in logarithms: less than the step from one usual resolution to the next
MAX_Z_SCORE = 5  # that one trait can count for, so that another pen alone condemns nothing
PRIOR_WEIGHT = 0.5  # signatures' worth of a usual writer's variation, beside that of the known ones


@dataclass(frozen=True)
class Comparison:
    """A questioned signature against the known ones.

    Attributes
    ----------
    features : (features,) ndarray
        What the fitted weights are applied to. Higher is more alike.
    excess : dict
        Each distance by name, as a multiple of that between the known signatures.
    matches : list of (Match, Match)
        From the questioned signature to each known one, and back.
    nearest : int
        The index of the most similar known signature.
    too_close : bool
        Whether it is too like that one to be natural.
    """

    features: np.ndarray
    excess: dict[str, float]
    matches: list[MatchPair]
    nearest: int
    too_close: bool


class WriterModel:
    """The known signatures of one writer, with how much they differ among themselves, and where.

    Parameters
    ----------
    kind : {"scan", "pen"}
    samples : sequence of Scan or of Motion
    model : mapping
        The fitted numbers.
    match_cache : dict, optional
        Matches between known signatures, to share with other instances.

    Attributes
    ----------
    variation : list of (local distances, places) ndarray
        For each signature, its mean cost against the others. It is None if there are no others.
    within_distances : list of (distances,) ndarray
        From each signature to the others. The list is empty if there is only one.
    traits : (samples, traits) ndarray
    """

    def __init__(
        self,
        kind: str,
        samples: Sequence[Prepared],
        model: Mapping[str, np.ndarray],
        match_cache: MatchCache | None = None,
    ) -> None:
        self.kind = kind
        self.matcher = MATCHERS[kind]
        self.samples = samples
        self.model = model
        self.match_cache = {} if match_cache is None else match_cache
        self.traits = np.array([list(sample.traits.values()) for sample in samples])

        others = [self._indices_without(sample) for sample in samples]
        matches = []
        for sample, indices in zip(samples, others, strict=True):
            matches.append([self._match(sample, samples[index]) for index in indices])
        self.variation = [_mean_forward_costs(pairs) for pairs in matches]
        self.within_distances = []
        for pairs, indices in zip(matches, others, strict=True):
            if pairs:
                variation = [self.variation[index] for index in indices]
                self.within_distances.append(_distances(pairs, variation))

    def without(self, sample: Prepared) -> WriterModel:
        """Return the model of the other known signatures."""
        rest = [self.samples[index] for index in self._indices_without(sample)]
        return WriterModel(self.kind, rest, self.model, self.match_cache)

    def compare(self, sample: Prepared, matches: list[MatchPair] | None = None) -> Comparison:
        """Compare a questioned signature with the known ones.

        Parameters
        ----------
        sample : Scan or Motion
        matches : list of (Match, Match), optional
            Its matches with each known signature, if they have been made already.

        Returns
        -------
        Comparison
        """
        matches = matches or [self._match(sample, known) for known in self.samples]
        distances = _distances(matches, self.variation)
        usual = self.model[f"{self.kind}_usual"]
        expected = self._expected_distances(usual)
        local_count = len(self.matcher.LOCAL_DISTANCES)
        stable_part = slice(local_count, 2 * local_count)

        relative_to_writer = distances / expected
        relative_to_usual = np.delete(distances / usual, stable_part)
        penalties = [np.log(relative_to_writer), np.log(relative_to_usual)]
        penalties += self._trait_penalties(sample)
        # What a scanner or tablet did not record is NaN, and counts neither way.
        features = -np.nan_to_num(np.concatenate(penalties))

        names = (*self.matcher.LOCAL_DISTANCES, *self.matcher.GLOBAL_DISTANCES)
        ratios = np.delete(relative_to_writer, stable_part).tolist()
        excess = {name: ratio for name, ratio in zip(names, ratios, strict=True) if ratio > 0}

        yardstick = np.minimum(expected, usual)[:local_count]
        distance_to_each = (_symmetric_costs(matches) / yardstick).mean(axis=1)
        nearest = int(distance_to_each.argmin())
        too_close = self._is_copy(sample, self.samples[nearest], distance_to_each[nearest])
        return Comparison(features, excess, matches, nearest, too_close)

    def score(self, comparison: Comparison) -> float:
        """Return the weighted sum of the features and a constant. Higher is more alike."""
        return float((self._fitted("weights") * np.r_[comparison.features, 1]).sum())

    def reasons(self, comparison: Comparison) -> dict[str, float]:
        """Split the score into named terms.

        The first is the score of a usual genuine signature. Each of the others is what one
        distance or trait adds to that.
        """
        weights = self._fitted("weights")
        typical = self._fitted("typical")
        local_names = self.matcher.LOCAL_DISTANCES
        global_names = self.matcher.GLOBAL_DISTANCES
        traits = list(self.samples[0].traits)
        # These follow the features. A scan has each trait once, so its names are not used up.
        names = [
            *chain(local_names, local_names, global_names),
            *chain(local_names, global_names),
            *chain(traits, traits),
        ]
        reasons = {"a usual genuine signature": float(weights @ np.r_[typical, 1])}
        reasons |= dict.fromkeys(names, 0.0)
        for name, term in zip(names, weights[:-1] * (comparison.features - typical), strict=False):
            reasons[name] += float(term)
        return reasons

    def _fitted(self, name: str) -> np.ndarray:
        return self.model[f"{self.kind}_{name}_{fitted_count(len(self.samples))}"]

    def _indices_without(self, sample: Prepared) -> list[int]:
        return [index for index, other in enumerate(self.samples) if other is not sample]

    def _expected_distances(self, usual: np.ndarray) -> np.ndarray:
        """Shrink the mean distances among the known signatures towards a usual writer's."""
        weight = max(len(self.samples) - 1, 0)
        observed = np.mean(self.within_distances or [usual], axis=0)
        return (observed * weight + PRIOR_WEIGHT * usual) / (weight + PRIOR_WEIGHT)

    def _trait_penalties(self, sample: Prepared) -> list[np.ndarray]:
        """Penalise each trait by its distance from the known ones' mean, as a Cauchy loss."""
        spread = np.hypot(self.traits.std(axis=0), self.model[f"{self.kind}_traits"])
        differences = np.array(list(sample.traits.values())) - self.traits.mean(axis=0)
        if self.kind == "scan":
            # Another resolution changes size and pen alike, so what they share is no evidence.
            in_pixels = [list(sample.traits).index(name) for name in TRAITS_IN_PIXELS]
            rescaling = np.median([*differences[in_pixels], 0])
            if abs(rescaling) > MIN_RESCALING:
                differences[in_pixels] -= rescaling
        z_scores = (differences / spread).clip(-MAX_Z_SCORE, MAX_Z_SCORE)
        penalties = np.log1p(z_scores**2)
        if self.kind == "scan":
            return [penalties]  # Neither direction is the worse.
        # A forger is slower and more halting, so each direction has a weight of its own.
        return [np.where(z_scores > 0, penalties, 0), np.where(z_scores < 0, penalties, 0)]

    def _is_copy(self, sample: Prepared, nearest: Prepared, distance: float) -> bool:
        if distance < COPY_DISTANCE:
            return True
        if self.kind == "scan" and distance < SUSPECT_DISTANCE:
            return scanned.is_copy(sample, nearest)
        return False

    def _match(self, sample: Prepared, known: Prepared) -> MatchPair:
        """Match two signatures. Only known ones are cached, since only their `id` lasts."""
        key = (id(sample), id(known))
        if key in self.match_cache:
            return self.match_cache[key]
        forward, backward = self.matcher.match(sample, known)
        if any(sample is other for other in self.samples):
            self.match_cache[key] = (forward, backward)
            self.match_cache[id(known), id(sample)] = (backward, forward)
        return forward, backward


def fitted_count(known_count: int) -> int:
    """Return the number of known signatures whose weights serve for `known_count` of them."""
    return max(count for count in FITTED_COUNTS if count <= known_count)


def _mean_forward_costs(matches: list[MatchPair]) -> np.ndarray | None:
    if not matches:
        return None
    return np.mean([forward.costs for forward, _ in matches], axis=0)


def _distances(matches: list[MatchPair], variation: Sequence[np.ndarray | None]) -> np.ndarray:
    """Average the vector of distances over the matches with several known signatures."""
    stable_distances = []
    global_distances = []
    for (forward, backward), known_variation in zip(matches, variation, strict=True):
        stable_distances.append(_stability_weighted(backward.costs, known_variation))
        global_distances.append(np.add(forward.global_distances, backward.global_distances) / 2)
    parts = (_symmetric_costs(matches), stable_distances, global_distances)
    return EPSILON + np.concatenate([np.mean(part, axis=0) for part in parts])


def _symmetric_costs(matches: list[MatchPair]) -> np.ndarray:
    """Return the mean cost of both directions, as (matches, local distances)."""
    return np.array(
        [(forward.costs.mean(1) + backward.costs.mean(1)) / 2 for forward, backward in matches]
    )


def _stability_weighted(costs: np.ndarray, variation: np.ndarray | None) -> np.ndarray:
    """Average costs over a known signature's places, weighting those that vary least the most."""
    if variation is None:
        return costs.mean(axis=1)
    weights = 1 / (variation + variation.mean(axis=1, keepdims=True) / 2 + EPSILON)
    return np.average(costs, axis=1, weights=weights)
