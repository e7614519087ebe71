"""The lab's work: from the parameters in its address to a sample of writing and its profile."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from corpus.catalogue.query import number
from corpus.models import Document
from corpus.pictures.sheet import Sheet, sheet_of
from corpus.pictures.svg import closed_svg_path
from rex import measures
from rex.descriptors import DESCRIPTORS
from rex.ink.contours import Contours
from rex.lab import bench
from rex.lab.shapes import shape_named
from rex.readings import Profiles

DEFAULT_SHAPE = "writing"
MAX_CACHED_SAMPLES = 8  # A slider that is dragged asks for the same sample many times.


def run_experiment(parameters: Mapping[str, str], document: Document | None) -> dict[str, Any]:
    """Measure a shape, or else the document, after the changes that the lab's controls ask for.

    The result has the `profile`, the `values` that follow from it, those values `told` in words,
    and the `matrix` of the transformation, by columns. With the parameter `picture` it also has
    the sample's SVG `path` and its `reach` from the origin. Those two are from before the matrix
    is applied, so a slider does not change them.
    """
    source: str | Sheet = parameters.get("shape") or DEFAULT_SHAPE
    if document and not parameters.get("shape"):
        source = sheet_of(document)
    sample = _build_sample(source, bool(parameters.get("scramble")), parameters.get("add", ""))
    settings = _parse_settings(parameters)

    profile = bench.measure_profile(sample, settings)
    batch_values = measures.of_profiles(Profiles(profile[np.newaxis]))
    values = {name: float(batch[0]) for name, batch in batch_values.items()}
    result: dict[str, Any] = {
        "profile": profile.round(6).tolist(),
        "values": values,
        "told": values_in_words(values),
        "matrix": settings.matrix.T.ravel().round(5).tolist(),
    }
    if parameters.get("picture"):
        result["path"] = closed_svg_path(sample.points, sample.spans)
        result["reach"] = float(np.hypot(*sample.points.T).max())
    return result


def values_in_words(values: dict[str, float]) -> str:
    """Write a sentence for each descriptor, with its value in words and in figures."""
    sentences = []
    for name, value in values.items():
        descriptor = DESCRIPTORS[name]
        sentences.append(
            f"{descriptor.label}: {descriptor.in_words(value)}, {descriptor.in_figures(value)}."
        )
    return " ".join(sentences)


def _parse_settings(parameters: Mapping[str, str]) -> bench.Settings:
    sliders = {}
    for name in bench.RANGES:
        value = number(parameters, name)
        if value is not None:
            sliders[name] = value
    return bench.Settings(
        **sliders, mirror=bool(parameters.get("mirror")), raster=bool(parameters.get("raster"))
    )


@lru_cache(MAX_CACHED_SAMPLES)
def _build_sample(source: str | Sheet, scramble: bool, added_shape: str) -> Contours:
    contours = shape_named(source) if isinstance(source, str) else source.ink().contours
    added_contours = shape_named(added_shape) if added_shape else None
    return bench.arrange_sample(contours, scramble, added_contours)
