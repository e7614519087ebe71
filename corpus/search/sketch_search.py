"""Search by drawing: the documents whose profile is most like that of some strokes, or a curve."""

from dataclasses import dataclass

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, documents_at, profiles_at
from corpus.models import Collection, Document
from rex import measures
from rex.errors import InputError
from rex.instruments.orientation import ANGLES
from rex.lab.shapes import trace_strokes
from rex.readings import Profiles, profile_of
from rex.writers.retrieval.ranking import top_rows

SHORTLIST_SIZE = 300  # documents, chosen by slant and roundness, whose profiles are then read
# These three differences count the same in the ranking.
SLANT_STEP = 2.5  # degrees
ROUNDNESS_STEP = 15  # per cent
OVERLAP_STEP = 0.04  # of the profiles' overlap, which runs from 0 to 1
# A sketch's slant counts for nothing at the regularity of a circle, and fully at a usual hand's.
CIRCLE_REGULARITY = 22  # per cent
USUAL_REGULARITY = 32  # per cent
MIN_SHARE = 1e-9  # is added at every angle, so that no share of the sketch's profile is zero


@dataclass(frozen=True)
class SketchResult:
    """A sketch's orientation profile and descriptors, and the documents most like it."""

    profile: np.ndarray  # (180,)
    values: dict[str, float]
    matches: list[tuple[Document, float]]  # each with the overlap of its profile and the sketch's


def search_by_sketch(
    collection: Collection,
    query: Query,
    top: int,
    strokes: list[list[list[float]]],
    profile: list[float],
) -> SketchResult:
    """Find the documents most like some strokes (lists of x, y), or else like a profile.

    A shortlist is chosen by slant and roundness. It is ranked by slant and by the overlap of the
    profiles, which is their Bhattacharyya coefficient.
    """
    sketch_profile = _sketch_profile(strokes, profile)
    measured = measures.of_profiles(Profiles(sketch_profile[None]))
    sketch_values = {name: float(values[0]) for name, values in measured.items()}

    catalogue = catalogue_of(collection)
    regularity = sketch_values["slant_regularity"]
    slant_weight = np.interp(regularity, (CIRCLE_REGULARITY, USUAL_REGULARITY), (0, 1))
    slant_difference = catalogue.values["slant"] - sketch_values["slant"]
    slant_cost = slant_weight * (slant_difference / SLANT_STEP) ** 2
    roundness_difference = catalogue.values["roundness"] - sketch_values["roundness"]
    rough_cost = slant_cost + np.abs(roundness_difference) / ROUNDNESS_STEP
    rough_scores = np.nan_to_num(-rough_cost, nan=-np.inf)
    shortlist = top_rows(np.where(query.mask(catalogue), rough_scores, -np.inf), SHORTLIST_SIZE)

    profiles = [stored or [0] * ANGLES for stored in profiles_at(catalogue, shortlist)]
    overlaps = np.sqrt(np.reshape(profiles, (-1, ANGLES))) @ np.sqrt(sketch_profile)
    best = np.argsort(slant_cost[shortlist] - overlaps / OVERLAP_STEP)[:top]
    ids = catalogue.ids[shortlist].tolist()
    overlap_by_id = dict(zip(ids, overlaps.round(4).tolist(), strict=True))
    documents = documents_at(catalogue, shortlist[best].tolist())
    matches = [(document, overlap_by_id[document.pk]) for document in documents]
    return SketchResult(sketch_profile, sketch_values, matches)


def _sketch_profile(strokes: list[list[list[float]]], profile: list[float]) -> np.ndarray:
    """Measure the strokes, or else take the profile, as 180 positive shares that sum to 1."""
    if strokes:
        shares = profile_of(trace_strokes([np.array(stroke) for stroke in strokes]).points)
    else:
        shares = np.array(profile)
    if len(shares) != ANGLES or not shares.sum() > 0:
        raise InputError(f"Give some strokes, or a profile of {ANGLES} shares.")
    return (shares / shares.sum() + MIN_SHARE) / (1 + ANGLES * MIN_SHARE)
