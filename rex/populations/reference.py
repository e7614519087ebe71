"""Statistics of the IAM sample, which Rex ships so that even a single page has a population.

To rebuild them from pages and their `labels.csv`: `python -m rex.populations.reference FOLDER`.
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rex.descriptors import COMPARABLE_DESCRIPTORS
from rex.labelled import read_label_rows
from rex.populations.groups import WriterMeans, mean_profile

NAME = "the IAM sample"
PATH = Path(__file__).with_name("iam.json")
DPI = 300  # of the IAM forms, whose files do not give it
PERCENTILES = np.linspace(0, 100, 101)


@cache
def stored() -> dict[str, Any]:
    """Load the shipped statistics, in the form that `compute_statistics` gives."""
    return json.loads(PATH.read_text())


def percentile_in_reference(name: str, value: float) -> float | None:
    """Place a descriptor's value among the reference's writers, from 0 to 100.

    It returns None for a descriptor that the reference lacks.
    """
    curve = stored()["percentiles"].get(name)
    if not curve:
        return None
    return round(float(np.interp(value, curve, PERCENTILES)), 1)


def writers_in_reference(name: str) -> WriterMeans:
    """Make stand-ins for the reference's writers, spread evenly over a descriptor's percentiles.

    There are none for a descriptor that the reference lacks. Their names are negative numbers, so
    that no other group shares a writer with them.
    """
    curve = stored()["percentiles"].get(name)
    count = stored()["writers"]
    ranks = 100 * (np.arange(count) + 0.5) / count
    means = np.interp(ranks, PERCENTILES, curve) if curve else np.empty(0)
    return WriterMeans(-1 - np.arange(len(means)), means, stored()["within"].get(name))


def compute_statistics(folder: Path) -> dict[str, Any]:
    """Measure the labelled pages in a folder, and summarise them by writer.

    Returns
    -------
    dict
        The numbers of `writers` and `pages`. By descriptor, the 101 `percentiles` of the writers'
        means and the standard deviation `within` a writer. The mean `profile` with its interval.
    """
    from rex.description import describe
    from rex.parallel import in_parallel

    rows = read_label_rows(folder)
    pages = list(in_parallel(lambda row: describe(folder / row["file"], dpi=DPI), rows))
    writer = np.array([row["writer"] for row in rows])
    percentiles = {}
    within = {}
    for name in COMPARABLE_DESCRIPTORS:
        group = WriterMeans.of(writer, np.array([page[name] for page in pages], float))
        percentiles[name] = np.percentile(group.means, PERCENTILES).round(3).tolist()
        within[name] = round(group.within or 0, 3)
    profiles = np.array([page.profile for page in pages])
    return {
        "writers": len(set(writer)),
        "pages": len(pages),
        "percentiles": percentiles,
        "within": within,
        "profile": mean_profile(writer, profiles).round(4).tolist(),
    }


if __name__ == "__main__":
    PATH.write_text(json.dumps(compute_statistics(Path(sys.argv[1]))) + "\n")
