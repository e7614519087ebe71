"""The IAM sample as statistics, so that even one page has a population.

To rebuild it from pages and their `labels.csv`: `python -m rex.populations.reference FOLDER`.
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rex.labelled import labelled_in
from rex.populations.groups import Writers, mean_profile

NAME = "the IAM sample"
PATH = Path(__file__).with_name("iam.json")
DPI = 300  # of the IAM forms, which their files do not give
SHARES = np.linspace(0, 100, 101)


@cache
def stored() -> dict[str, Any]:
    return json.loads(PATH.read_text())


def percentile_in_reference(name: str, value: float) -> float | None:
    curve = stored()["percentiles"].get(name)
    return round(float(np.interp(value, curve, SHARES)), 1) if curve else None


def writers_in_reference(name: str) -> Writers:
    """Stand-ins, spread along its percentile curve."""
    curve, count = stored()["percentiles"].get(name), stored()["writers"]
    means = (
        np.interp(100 * (np.arange(count) + 0.5) / count, SHARES, curve) if curve else np.empty(0)
    )
    return Writers(-1 - np.arange(len(means)), means, stored()["within"].get(name))


def statistics(folder: Path) -> dict[str, Any]:
    from rex.description import describe
    from rex.parallel import in_parallel

    rows = labelled_in(folder)
    pages = list(in_parallel(lambda row: describe(folder / row["file"], dpi=DPI), rows))
    writer = np.array([row["writer"] for row in rows])
    groups = {
        name: Writers.of(writer, np.array([own[name] for own in pages], float))
        for name in pages[0].values
        if name != "size_px"  # It would say nothing of a scan at another resolution.
    }
    return {
        "writers": len(set(writer)),
        "pages": len(pages),
        "percentiles": {
            name: np.percentile(own.means, SHARES).round(3).tolist() for name, own in groups.items()
        },
        "within": {name: round(own.within or 0, 3) for name, own in groups.items()},
        "profile": mean_profile(writer, np.array([own.profile for own in pages])).round(4).tolist(),
    }


if __name__ == "__main__":
    PATH.write_text(json.dumps(statistics(Path(sys.argv[1]))) + "\n")
