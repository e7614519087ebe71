"""A class as one picture."""

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.models import Collection, Document
from corpus.pictures.plot import Axis, Series, plot

SHOWN = ("slant", "roundness", "density", "connectedness", "slant_regularity", "word_spacing")
MAX_NAMED = 60


def class_plot(collection: Collection, own: Document | None = None) -> str:
    """For the projector, each dot has its pseudonym. A student sees only which one is theirs."""
    catalogue = catalogue_of(collection)
    rows = np.flatnonzero(np.isfinite(catalogue.values["slant"]))
    points = np.c_[catalogue.values["slant"], catalogue.values["roundness"]][rows]
    if own:
        names = ["You" * (pk == own.pk) for pk in catalogue.ids[rows].tolist()]
    else:
        names = [catalogue.labels["writer"].text_at(row)[:14] for row in rows.tolist()] * (
            len(rows) <= MAX_NAMED
        )
    across = Axis.over(
        "Slant, degrees to the right", [-25, 40, *points[:, 0] - 3, *points[:, 0] + 6]
    )
    up = Axis.over("Roundness, %", [65, 102, *points[:, 1] - 2])
    series = Series("", points.tolist(), dots=True, joined=False, labels=names)
    return plot("The class by slant and roundness", [series], across, up, width=400 if own else 560)
