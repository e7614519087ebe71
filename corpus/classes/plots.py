"""A class as one scatter plot."""

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.models import Collection, Document
from corpus.pictures.plot import Axis, Series, plot

MAX_NAMED_STUDENTS = 60  # In a larger class, the names would cover each other.
MAX_NAME_LENGTH = 14  # characters
PHONE_WIDTH = 400  # units of the SVG
PROJECTOR_WIDTH = 560
# The axes always span these ranges, so that they hold still while the first pages arrive.
USUAL_SLANT = (-25, 40)  # degrees
USUAL_ROUNDNESS = (65, 102)  # per cent


def class_plot(collection: Collection, student_page: Document | None = None) -> str:
    """Plot each page by its slant and roundness, as SVG.

    For the projector, each dot has its pseudonym. A student sees only which dot is theirs.
    """
    catalogue = catalogue_of(collection)
    rows = np.flatnonzero(np.isfinite(catalogue.values["slant"]))
    slant = catalogue.values["slant"][rows]
    roundness = catalogue.values["roundness"][rows]
    if student_page:
        names = ["You" if pk == student_page.pk else "" for pk in catalogue.ids[rows].tolist()]
    elif len(rows) <= MAX_NAMED_STUDENTS:
        writers = catalogue.labels["writer"]
        names = [writers.text_at(row)[:MAX_NAME_LENGTH] for row in rows.tolist()]
    else:
        names = []

    # Each dot has some room around it, and the most on its right, where its name is.
    x_axis = Axis.over("Slant, degrees to the right", [*USUAL_SLANT, *(slant - 3), *(slant + 6)])
    y_axis = Axis.over("Roundness, %", [*USUAL_ROUNDNESS, *(roundness - 2)])
    series = Series("", np.c_[slant, roundness].tolist(), dots=True, joined=False, labels=names)
    width = PHONE_WIDTH if student_page else PROJECTOR_WIDTH
    return plot("The class by slant and roundness", [series], x_axis, y_axis, width=width)
