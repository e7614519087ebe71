"""A collection as a population: its documents in groups, with their profiles and statistics."""

from typing import Any

import numpy as np

from corpus.catalogue.catalogue import Catalogue, Column, catalogue_of
from corpus.catalogue.query import NO_LABEL, Query, profiles_at
from corpus.documents.measurements import PROFILE_DECIMALS
from corpus.models import Collection
from rex.instruments.orientation import ANGLES

MAX_MARKS = 2_000  # documents that are drawn. A browser slows beyond that, and shows no more.
MAX_GROUPS = 7  # that colours and symbols can keep apart, beside the others and the unlabelled
BANDS = 4  # A numeric label with many values, such as an age, is cut into so many bands.
QUARTILES = np.array([0.25, 0.5, 0.75])


def population(collection: Collection, query: Query, split: str = "") -> dict[str, Any]:
    """Summarise the documents that pass the filters, in groups by the label `split`.

    Counts and quartiles cover all of them. The listed documents and the mean profiles come from a
    fixed random sample of at most `MAX_MARKS`.
    """
    catalogue = catalogue_of(collection)
    rows = np.flatnonzero(query.mask(catalogue))
    if split:
        names, group_of_row = _split_by_label(catalogue.column(split), rows)
    else:
        names = ["All"]
        group_of_row = np.zeros(len(rows), int)
    sample = np.sort(np.random.default_rng(0).permutation(len(rows))[:MAX_MARKS])
    groups = []
    for group in np.unique(group_of_row):
        in_group = group_of_row == group
        drawn_rows = rows[sample[in_group[sample]]]
        groups.append(_summarise(catalogue, names[group], rows[in_group], drawn_rows))
    return {"count": len(rows), "drawn": len(sample), "split": split, "groups": groups}


def _summarise(
    catalogue: Catalogue, name: str, rows: np.ndarray, drawn_rows: np.ndarray
) -> dict[str, Any]:
    profiles = list(profiles_at(catalogue, drawn_rows))
    measured_profiles = [profile for profile in profiles if profile] or [[0.0] * ANGLES]
    return {
        "name": name,
        "count": len(rows),
        "quartiles": {
            descriptor: _quartiles(values[rows]) for descriptor, values in catalogue.values.items()
        },
        "mean_profile": np.mean(measured_profiles, axis=0).round(PROFILE_DECIMALS).tolist(),
        "documents": [
            _mark(catalogue, row) | {"profile": profile}
            for row, profile in zip(drawn_rows, profiles, strict=True)
        ],
    }


def _split_by_label(column: Column, rows: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the groups' names, and for each of the rows the index of its group."""
    codes = column.codes[rows]
    counts = np.bincount(codes, minlength=1)
    counts[0] = 0  # Documents without the label always have a group to themselves.
    if column.numbers is not None and np.count_nonzero(counts) > MAX_GROUPS:
        numbers = column.numbers[rows]
        if np.isfinite(numbers).any():
            return _quantile_bands(numbers)
    return _commonest_values(column, codes, counts)


def _quantile_bands(numbers: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Cut numbers into bands of about equal size, and put those that are NaN in a last group."""
    edges = np.nanquantile(numbers, np.arange(1, BANDS) / BANDS, method="lower")
    band_of_row = np.where(np.isfinite(numbers), np.searchsorted(edges, numbers), BANDS)
    names = [_band_name(numbers[band_of_row == band]) for band in range(BANDS)]
    return [*names, NO_LABEL], band_of_row


def _band_name(numbers: np.ndarray) -> str:
    """Name a band by its ends, as in "7 to 12", or by its only value."""
    if not len(numbers):
        return ""
    lowest, highest = (f"{end:.15g}" for end in np.unique(numbers)[[0, -1]])
    return lowest if lowest == highest else f"{lowest} to {highest}"


def _commonest_values(
    column: Column, codes: np.ndarray, counts: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Give a group to each of the commonest values, one to the rest and one to the unlabelled."""
    value_count = int(np.count_nonzero(counts))
    group_count = min(MAX_GROUPS, value_count)
    commonest_codes = np.sort(np.argsort(-counts, kind="stable")[:group_count])
    group_of_code = np.full(len(counts), group_count)
    group_of_code[commonest_codes] = np.arange(group_count)
    group_of_code[0] = group_count + 1
    names = [column.texts[code] for code in commonest_codes]
    return [*names, f"({value_count - group_count:,} others)", NO_LABEL], group_of_code[codes]


def _quartiles(values: np.ndarray) -> list[float] | None:
    """Interpolate the quartiles of the finite values. Sorting is quicker than `np.quantile`."""
    values = np.sort(values[np.isfinite(values)])
    if not len(values):
        return None
    positions = QUARTILES * (len(values) - 1)
    return np.interp(positions, np.arange(len(values)), values).round(4).tolist()


def _mark(catalogue: Catalogue, row: int) -> dict[str, Any]:
    """Describe one document for its mark on the plot."""
    return {
        "id": int(catalogue.ids[row]),
        "title": catalogue.title_at(row),
        "writer": catalogue.labels["writer"].text_at(row),
        "values": catalogue.values_at(row),
    }
