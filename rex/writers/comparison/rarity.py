"""Each descriptor's range in the known writing, its questioned value, and how rare that is."""

from collections.abc import Sequence
from typing import Any

from rex.descriptors import COMPARABLE_DESCRIPTORS, DESCRIPTORS
from rex.writers.comparison.reference import Population
from rex.writers.comparison.writing import Writing

MIN_RARITY = 4  # A value that more than one writer in this many passes is nothing to remark on.


def descriptor_table(
    known: Sequence[Writing], questioned: Writing, population: Population
) -> list[dict[str, Any]]:
    """Set the descriptors of the known and of the questioned writing side by side.

    Returns
    -------
    rows : list of dict
        For each descriptor that both sides have, the texts `descriptor`, `known`, `questioned`
        and `rarity`.
    """
    rows = []
    for name, descriptor in DESCRIPTORS.items():
        if name not in COMPARABLE_DESCRIPTORS:  # It says more of the scanner than of the writer.
            continue
        readings = (sample.values.get(name) for sample in known)
        known_values = [reading for reading in readings if reading is not None]
        value = questioned.values.get(name)
        if not known_values or value is None:
            continue
        lowest = descriptor.in_figures(min(known_values))
        highest = descriptor.in_figures(max(known_values))
        rows.append(
            {
                "descriptor": descriptor.label,
                "known": lowest if lowest == highest else f"{lowest} to {highest}",
                "questioned": f"{descriptor.in_words(value)}, {descriptor.in_figures(value)}",
                "rarity": rarity(name, value, population.percentiles.get(name, [])),
            }
        )
    return rows


def rarity(name: str, value: float, population_values: Sequence[float]) -> str:
    """Say how few writers have so extreme a value, but never fewer than the population can show.

    Parameters
    ----------
    name : str
        The descriptor.
    value : float
    population_values : sequence of float
        Its value for each of the population's writers, or evenly spaced quantiles of those.
    """
    if not population_values:
        return "not measured in the population"
    count_as_low = sum(other <= value for other in population_values)
    count_as_high = sum(other >= value for other in population_values)
    count_as_extreme = min(count_as_low, count_as_high)
    one_in = round((len(population_values) + 1) / (count_as_extreme + 1))
    if one_in < MIN_RARITY:
        return "usual"
    low_words, high_words = DESCRIPTORS[name].extremes
    extreme = high_words if count_as_high < count_as_low else low_words
    prefix = "fewer than " if count_as_extreme == 0 else ""
    return f"{prefix}1 writer in {one_in} {extreme}"
