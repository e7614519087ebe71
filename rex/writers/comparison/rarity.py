"""Each descriptor: its range in the known writing, its questioned value, and how rare that is."""

from collections.abc import Sequence
from typing import Any

from rex.descriptors import COMPARABLE_DESCRIPTORS, DESCRIPTORS
from rex.writers.comparison.reference import Population
from rex.writers.comparison.writing import Writing

USUAL = 4  # A value that more than one writer in this many passes is nothing to remark on.


def descriptor_table(
    known: Sequence[Writing], questioned: Writing, population: Population
) -> list[dict[str, Any]]:
    """Without the size in pixels, which says more of the scanner than of the writer."""
    rows = []
    for name, descriptor in DESCRIPTORS.items():
        values = [value for own in known if (value := own.values.get(name)) is not None]
        value = questioned.values.get(name)
        if name in COMPARABLE_DESCRIPTORS and values and value is not None:
            ends = dict.fromkeys(descriptor.in_figures(end(values)) for end in (min, max))
            rows.append(
                {
                    "descriptor": descriptor.label,
                    "known": " to ".join(ends),
                    "questioned": f"{descriptor.in_words(value)}, {descriptor.in_figures(value)}",
                    "rarity": rarity(name, value, population.percentiles.get(name, [])),
                }
            )
    return rows


def rarity(name: str, value: float, others: Sequence[float]) -> str:
    """Never rarer than the population can show."""
    if not others:
        return "not measured in the population"
    beyond = [sum(own <= value for own in others), sum(own >= value for own in others)]
    one_in = round((len(others) + 1) / (min(beyond) + 1))
    if one_in < USUAL:
        return "usual"
    start = "" if min(beyond) else "fewer than "
    return f"{start}1 writer in {one_in} {DESCRIPTORS[name].extremes[beyond[1] < beyond[0]]}"
