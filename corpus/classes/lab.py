"""The lab's parameters, from its address to a sample and a reading."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from corpus.catalogue.query import number
from corpus.models import Document
from corpus.pictures.sheet import Sheet, sheet_of
from corpus.pictures.svg import outlined
from rex import measures
from rex.descriptors import DESCRIPTORS
from rex.ink.contours import Contours
from rex.lab import bench
from rex.lab.shapes import shape_named
from rex.readings import Profiles

FIRST_SHAPE = "writing"


def reading(given: Mapping[str, str], document: Document | None) -> dict[str, Any]:
    """With `picture`, also the sample before its matrix is applied, which a slider leaves alone."""
    shape = given.get("shape") or ("" if document else FIRST_SHAPE)
    source = shape if shape or not document else sheet_of(document)
    sample = _sample(source, bool(given.get("scramble")), given.get("add", ""))
    sliders = {name: own for name in bench.RANGES if (own := number(given, name)) is not None}
    settings = bench.Settings(
        **sliders, mirror=bool(given.get("mirror")), raster=bool(given.get("raster"))
    )
    profile = bench.measure_profile(sample, settings)
    values = {
        name: float(own[0]) for name, own in measures.of_profiles(Profiles(profile[None])).items()
    }
    found = {"profile": profile.round(6).tolist(), "values": values, "told": told(values)}
    found["matrix"] = settings.matrix.T.ravel().round(5).tolist()
    if given.get("picture"):
        found |= {
            "path": outlined(sample.points, sample.spans),
            "reach": float(np.hypot(*sample.points.T).max()),
        }
    return found


def told(values: dict[str, float]) -> str:
    return " ".join(
        f"{one.label}: {one.in_words(own)}, {one.in_figures(own)}."
        for one, own in zip(map(DESCRIPTORS.__getitem__, values), values.values(), strict=True)
    )


@lru_cache(8)
def _sample(source: str | Sheet, scramble: bool, add: str) -> Contours:
    contours = shape_named(source) if isinstance(source, str) else source.ink().contours
    return bench.arrange_sample(contours, scramble, shape_named(add) if add else None)
