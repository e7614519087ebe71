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

SHORTLIST = 300  # by slant and roundness, whose profiles are then read
SLANT_STEP = 2.5  # degrees,
ROUND_STEP = 15  # per cent of roundness,
OVERLAP_STEP = 0.04  # and overlap of profiles, that count the same
NO_SLANT, CLEAR_SLANT = 22, 32  # per cent of regularity: a circle's, and a usual hand's


@dataclass(frozen=True)
class Found:
    profile: np.ndarray
    values: dict[str, float]
    matches: list[tuple[Document, float]]  # each with how far the profiles overlap


def by_drawing(
    collection: Collection,
    query: Query,
    top: int,
    strokes: list[list[list[float]]],
    profile: list[float],
) -> Found:
    drawn = (
        profile_of(trace_strokes([np.array(own) for own in strokes]).points)
        if strokes
        else np.array(profile)
    )
    if len(drawn) != ANGLES or not drawn.sum() > 0:
        raise InputError(f"Give some strokes, or a profile of {ANGLES} shares.")
    drawn = (drawn / drawn.sum() + 1e-9) / (1 + ANGLES * 1e-9)
    values = {
        name: float(own[0]) for name, own in measures.of_profiles(Profiles(drawn[None])).items()
    }
    catalogue = catalogue_of(collection)
    clarity = np.interp(values["slant_regularity"], (NO_SLANT, CLEAR_SLANT), (0, 1))
    astray = clarity * ((catalogue.values["slant"] - values["slant"]) / SLANT_STEP) ** 2
    rough = astray + np.abs(catalogue.values["roundness"] - values["roundness"]) / ROUND_STEP
    rows = top_rows(
        np.where(query.chosen(catalogue), np.nan_to_num(-rough, nan=-np.inf), -np.inf), SHORTLIST
    )
    profiles = np.reshape(
        [own or [0] * ANGLES for own in profiles_at(catalogue, rows)], (-1, ANGLES)
    )
    overlap = np.sqrt(profiles) @ np.sqrt(drawn)
    best = np.argsort(astray[rows] - overlap / OVERLAP_STEP)[:top]
    by_id = dict(zip(catalogue.ids[rows].tolist(), overlap.round(4).tolist(), strict=True))
    return Found(
        drawn,
        values,
        [(own, by_id[own.pk]) for own in documents_at(catalogue, rows[best].tolist())],
    )
