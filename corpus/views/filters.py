"""The controls of the filter form, filled in from a query."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corpus.catalogue.catalogue import Catalogue
from corpus.catalogue.query import NO_LABEL, UNLIMITED, Query
from rex.descriptors import DESCRIPTORS, Descriptor

BARS = 32
MAX_CHOICES = 1_000  # in a menu. A label with more values is typed, or found by the search.


@dataclass(frozen=True)
class Slider:
    """A descriptor's histogram over the collection, and the range that is chosen."""

    name: str
    descriptor: Descriptor
    least: float
    most: float
    step: float
    heights: list[float]  # per cent of the tallest bar
    limits: list[str]  # lower and upper, or empty


@dataclass(frozen=True)
class LabelFilter:
    name: str
    chosen: str
    choices: list[str]  # empty if there are too many
    limits: list[str]  # empty unless the label is a number


def sliders(catalogue: Catalogue, query: Query) -> list[Slider]:
    found = []
    for name, descriptor in DESCRIPTORS.items():
        values = catalogue.ordered(name)
        if len(values) or name in query.ranges:
            scale = 10**descriptor.decimals
            least = math.floor((values[0] if len(values) else 0) * scale) / scale
            most = (math.floor(values[-1:].max(initial=least) * scale) + 1) / scale
            counts = np.diff(values.searchsorted(np.linspace(least, most, BARS + 1)))
            heights = np.ceil(100 * counts / max(counts.max(), 1)).tolist()
            limits = _as_typed(query.ranges.get(name, UNLIMITED))
            found.append(Slider(name, descriptor, least, most, 1 / scale, heights, limits))
    return found


def label_filters(catalogue: Catalogue, query: Query) -> list[LabelFilter]:
    found = []
    for name, column in catalogue.labels.items():
        chosen = query.labels.get(name, "")
        if len(column.texts) > 1 or chosen:
            choices = list(
                filter(None, dict.fromkeys([*column.texts[: MAX_CHOICES + 2], NO_LABEL, chosen]))
            )
            limits = _as_typed(query.label_ranges.get(name, UNLIMITED))
            found.append(
                LabelFilter(
                    name,
                    chosen,
                    choices if len(choices) <= MAX_CHOICES else [],
                    [] if column.numbers is None else limits,
                )
            )
    return found


def chips(query: Query) -> list[tuple[str, list[str]]]:
    """Each filter in words, and the parameters that make it."""

    def span(limits: tuple[float, float], spelt: Callable[[float], str]) -> str:
        ends = zip(("from", "up to"), limits, strict=True)
        return " ".join(f"{word} {spelt(own)}" for word, own in ends if math.isfinite(own))

    found = [
        (
            f"{DESCRIPTORS[name].label} {span(own, DESCRIPTORS[name].in_figures)}",
            [f"min.{name}", f"max.{name}"],
        )
        for name, own in query.ranges.items()
    ]
    found += [
        (f"{name.capitalize()} {span(own, '{:.15g}'.format)}", [f"from.{name}", f"to.{name}"])
        for name, own in query.label_ranges.items()
    ]
    found += [
        (f"{name.capitalize()} is {own}", [f"is.{name}"]) for name, own in query.labels.items()
    ]
    return found + [(f"With the words {query.text}", ["q"])] * bool(query.text)


def _as_typed(limits: tuple[float, float]) -> list[str]:
    return [f"{limit:.15g}" if math.isfinite(limit) else "" for limit in limits]
