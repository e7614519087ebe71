"""A collection as a population: its documents in groups, with their profiles and statistics."""

from typing import Any

import numpy as np

from corpus.catalogue.catalogue import Catalogue, Column, catalogue_of
from corpus.catalogue.query import NO_LABEL, Query, profiles_at
from corpus.models import Collection
from rex.instruments.orientation import ANGLES

MAX_MARKS = 2_000  # documents that are drawn. A browser slows beyond that, and shows no more.
MAX_GROUPS = 7  # that colours and symbols can keep apart, beside the others and the unlabelled
BANDS = 4  # that a number with many values, such as an age, is cut into


def population(collection: Collection, query: Query, split: str = "") -> dict[str, Any]:
    """Counts and quartiles are of all chosen documents, and the rest is of MAX_MARKS at most."""
    catalogue = catalogue_of(collection)
    rows = np.flatnonzero(query.chosen(catalogue))
    names, group = ["All"], np.zeros(len(rows), int)
    if split:
        names, group = _groups(catalogue.column(split), rows)
    drawn = np.sort(np.random.default_rng(0).permutation(len(rows))[:MAX_MARKS])
    groups = []
    for number in np.unique(group):
        marks = rows[drawn[group[drawn] == number]]
        profiles = list(profiles_at(catalogue, marks))
        measured = [profile for profile in profiles if profile] or [[0.0] * ANGLES]
        groups.append(
            {
                "name": names[number],
                "count": int((group == number).sum()),
                "quartiles": _quartiles(catalogue, rows[group == number]),
                "mean_profile": np.mean(measured, axis=0).round(7).tolist(),
                "documents": [
                    _mark(catalogue, row) | {"profile": profile}
                    for row, profile in zip(marks, profiles, strict=True)
                ],
            }
        )
    return {"count": len(rows), "drawn": len(drawn), "split": split, "groups": groups}


def _groups(column: Column, rows: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Names, and the index of each row's name."""
    codes = column.codes[rows]
    counts = np.bincount(codes, minlength=1)
    counts[0] = 0
    numbers = np.empty(0) if column.numbers is None else column.numbers[rows]
    if np.count_nonzero(counts) > MAX_GROUPS and np.isfinite(numbers).any():
        edges = np.nanquantile(numbers, np.arange(1, BANDS) / BANDS, method="lower")
        band = np.searchsorted(edges, numbers)
        inside = [np.unique(numbers[(band == at) & np.isfinite(numbers)]) for at in range(BANDS)]
        spans = [[f"{number:.15g}" for number in own] for own in inside]
        names = [" to ".join(dict.fromkeys(span[:1] + span[-1:])) for span in spans]
        return [*names, NO_LABEL], np.where(np.isfinite(numbers), band, BANDS)
    largest = np.sort(np.argsort(-counts, kind="stable")[: min(MAX_GROUPS, (counts > 0).sum())])
    group_of = np.full(len(counts), len(largest))
    group_of[largest], group_of[0] = np.arange(len(largest)), len(largest) + 1
    others = f"({np.count_nonzero(counts) - len(largest):,} others)"
    return [*(column.texts[code] for code in largest), others, NO_LABEL], group_of[codes]


def _quartiles(catalogue: Catalogue, rows: np.ndarray) -> dict[str, list[float] | None]:
    def of(values: np.ndarray) -> list[float] | None:
        values = np.sort(values[np.isfinite(values)])  # Sorting is quicker than np.quantile's way.
        places = np.array([0.25, 0.5, 0.75]) * (len(values) - 1)
        return (
            np.interp(places, np.arange(len(values)), values).round(4).tolist()
            if len(values)
            else None
        )

    return {name: of(own[rows]) for name, own in catalogue.values.items()}


def _mark(catalogue: Catalogue, row: int) -> dict[str, Any]:
    return {
        "id": int(catalogue.ids[row]),
        "title": catalogue.title_at(row),
        "writer": catalogue.labels["writer"].text_at(row),
        "values": catalogue.values_at(row),
    }
