"""Rank documents by their likeness to a query."""

from dataclasses import dataclass

import numpy as np

from rex.writers.duplicates import same_page
from rex.writers.handprint import ONE_HAND, on_common_scale
from rex.writers.nearest import Neighbours

SHORTLIST = 40  # nearest documents, among which shared neighbours are looked for
SUPPORT = 0.6  # how far they raise a score toward the likeness of the two neighbourhoods
ORIGINALS = 2  # Second scans rank first, so the search for them ends after this many others.
CROWD = 60  # documents that show how alike any two hands of the collection are
ALIKE_CROWD = 0.55  # on the common scale. A crowd that is more alike is mostly the same hand.
STANDS_OUT = 0.78  # of the way from the crowd's likeness to that of one hand


@dataclass(frozen=True)
class Ranking:
    """Documents, most alike first."""

    rows: np.ndarray
    scores: np.ndarray  # to 1: `direct`, plus what neighbours that the two share add
    direct: np.ndarray
    duplicate: np.ndarray  # whether each is a second scan of the query's own page


def nearest(likeness: np.ndarray, top: int) -> np.ndarray:
    """The rows of the highest finite values, in order."""
    rows = np.arange(len(likeness))
    if top < len(likeness):
        rows = np.argpartition(likeness, -top)[-top:]
    rows = rows[np.lexsort((rows, -likeness[rows]))]
    return rows[np.isfinite(likeness[rows])]


def supported(places: np.ndarray, query: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """Every row's score. `likeness` is `places @ query`, with -inf for the query's own row."""
    rows, scores = nearest(likeness, SHORTLIST), likeness.copy()
    short = np.vstack([query, places[rows]])
    blended = Neighbours(short).blend(short)
    scores[rows] += SUPPORT * (blended[1:] @ blended[0] - scores[rows]).clip(0)
    return scores


def second_scans(
    query: np.ndarray, records: np.ndarray, rows: np.ndarray, direct: np.ndarray
) -> np.ndarray:
    found, others = np.zeros(len(rows), bool), 0
    for at in np.argsort(-direct, kind="stable"):
        found[at] = same_page(query["landmarks"], records["landmarks"][rows[at]])
        if (others := others + (not found[at])) == ORIGINALS:
            break
    return found


def stands_out(query: np.ndarray, match: np.ndarray, records: np.ndarray) -> bool:
    """Whether a match is as close as pages of one writer tend to be, or merely the nearest."""
    own = on_common_scale(query)
    crowd = on_common_scale(records[:: len(records) // CROWD + 1]) @ own
    usual = min(float(np.quantile(crowd, 0.4)), ALIKE_CROWD)
    return bool(on_common_scale(match) @ own >= usual + STANDS_OUT * (ONE_HAND - usual))
