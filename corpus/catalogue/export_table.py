"""The table of an export: a row for each document, with its labels and its descriptors."""

from collections.abc import Iterator

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, profiles_at
from corpus.labels.columns import LABEL_MARK
from corpus.models import Collection
from rex.descriptors import DESCRIPTORS
from rex.instruments.orientation import ANGLES

MEASURED_COLUMNS = [*DESCRIPTORS, *(f"{name}_uncertainty" for name in DESCRIPTORS)]
GUESS_COLUMNS = ["model_labelled_writer", "model_labelled_confidence"]
LEADING_COLUMNS = ["file", "page", "part", "writer", *MEASURED_COLUMNS, *GUESS_COLUMNS]
PROFILE_COLUMNS = [f"profile_{angle}" for angle in range(ANGLES)]
# A label with one of these names is marked in the header, so that the two can be told apart.
RESERVED_COLUMNS = {*LEADING_COLUMNS, *PROFILE_COLUMNS}


def table_rows(
    collection: Collection, query: Query, profiles: bool
) -> Iterator[list[str | float | None]]:
    """Yield the header, and a row for each document that passes the query, in its order."""
    catalogue = catalogue_of(collection)
    rows = query.rows(catalogue)
    label_names = [name for name in catalogue.labels if name != "writer"]
    label_headers = [
        name + LABEL_MARK if name in RESERVED_COLUMNS else name for name in label_names
    ]
    profile_headers = PROFILE_COLUMNS if profiles else []
    yield [*LEADING_COLUMNS, *label_headers, *profile_headers]

    labels = catalogue.stored.labels
    measured = [*catalogue.values.values(), *catalogue.uncertainties.values()]
    guesses = [catalogue.guesses.get(pk, (None, None)) for pk in catalogue.ids[rows].tolist()]
    columns = [
        catalogue.files[rows],
        catalogue.pages[rows],
        catalogue.parts[rows],
        labels["writer"][rows],
        *(_nan_as_none(values[rows]) for values in measured),
        [writer for writer, _ in guesses],
        [confidence for _, confidence in guesses],
        *(labels[name][rows] for name in label_names),
    ]
    row_profiles = profiles_at(catalogue, rows) if profiles else [[]] * len(rows)
    for profile, *cells in zip(row_profiles, *columns, strict=True):
        yield [*cells, *profile]


def _nan_as_none(values: np.ndarray) -> np.ndarray:
    cells = values.astype(object)
    cells[np.isnan(values)] = None
    return cells
