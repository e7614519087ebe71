"""The controls of the filter form, filled in from a query."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corpus.catalogue.catalogue import Catalogue
from corpus.catalogue.query import NO_LABEL, UNLIMITED, Query
from rex.descriptors import DESCRIPTORS, Descriptor

HISTOGRAM_BINS = 32
MAX_CHOICES = 1_000  # in a menu. A label with more values is typed, or found by the search.


@dataclass(frozen=True)
class Slider:
    """A descriptor's histogram over the collection, and the range that is chosen."""

    name: str
    descriptor: Descriptor
    least: float  # the left end of the histogram
    most: float  # its right end
    step: float
    heights: list[float]  # of the bars, in per cent of the tallest
    limits: list[str]  # the chosen lower and upper limit, each empty if there is none


@dataclass(frozen=True)
class LabelFilter:
    """The values of one label, and the value or the range that is chosen."""

    name: str
    chosen: str
    choices: list[str]  # empty if there are too many for a menu
    limits: list[str]  # as a slider's, but an empty list unless the label is a number


def sliders(catalogue: Catalogue, query: Query) -> list[Slider]:
    """Make a slider for each descriptor that has values, or that the query limits."""
    controls = []
    for name in DESCRIPTORS:
        sorted_values = catalogue.ordered(name)
        if len(sorted_values) or name in query.ranges:
            controls.append(_slider(name, sorted_values, query.ranges.get(name, UNLIMITED)))
    return controls


def label_filters(catalogue: Catalogue, query: Query) -> list[LabelFilter]:
    """Make a filter for each label that has values, or that the query names."""
    controls = []
    for name, column in catalogue.labels.items():
        chosen = query.labels.get(name, "")
        has_values = len(column.texts) > 1  # The first text is the blank.
        if not has_values and not chosen:
            continue
        # The blank and one text too many are enough to tell whether a menu would overflow.
        candidates = [*column.texts[: MAX_CHOICES + 2], NO_LABEL, chosen]
        choices = [text for text in dict.fromkeys(candidates) if text]
        if len(choices) > MAX_CHOICES:
            choices = []
        limits = []
        if column.numbers is not None:
            limits = _format_limits(query.label_ranges.get(name, UNLIMITED))
        controls.append(LabelFilter(name, chosen, choices, limits))
    return controls


def chips(query: Query) -> list[tuple[str, list[str]]]:
    """Return each active filter in words, with the names of the parameters that make it."""
    active = []
    for name, limits in query.ranges.items():
        descriptor = DESCRIPTORS[name]
        words = _range_in_words(limits, descriptor.in_figures)
        active.append((f"{descriptor.label} {words}", [f"min.{name}", f"max.{name}"]))
    for name, limits in query.label_ranges.items():
        words = _range_in_words(limits, _format_number)
        active.append((f"{name.capitalize()} {words}", [f"from.{name}", f"to.{name}"]))
    for name, value in query.labels.items():
        active.append((f"{name.capitalize()} is {value}", [f"is.{name}"]))
    if query.text:
        active.append((f"With the words {query.text}", ["q"]))
    return active


def _slider(name: str, sorted_values: np.ndarray, limits: tuple[float, float]) -> Slider:
    descriptor = DESCRIPTORS[name]
    steps_per_unit = 10**descriptor.decimals
    smallest = sorted_values[0] if len(sorted_values) else 0
    start = math.floor(smallest * steps_per_unit) / steps_per_unit
    largest = sorted_values[-1:].max(initial=start)
    end = (math.floor(largest * steps_per_unit) + 1) / steps_per_unit

    bin_edges = np.linspace(start, end, HISTOGRAM_BINS + 1)
    counts = np.diff(sorted_values.searchsorted(bin_edges))
    heights = np.ceil(100 * counts / max(counts.max(), 1)).tolist()
    return Slider(name, descriptor, start, end, 1 / steps_per_unit, heights, _format_limits(limits))


def _range_in_words(limits: tuple[float, float], format_limit: Callable[[float], str]) -> str:
    ends = zip(("from", "up to"), limits, strict=True)
    return " ".join(f"{word} {format_limit(limit)}" for word, limit in ends if math.isfinite(limit))


def _format_limits(limits: tuple[float, float]) -> list[str]:
    return [_format_number(limit) if math.isfinite(limit) else "" for limit in limits]


def _format_number(number: float) -> str:
    """Write a number as it was typed. A float holds any 15 digits exactly."""
    return f"{number:.15g}"
