"""A folder of labelled files, as the scripts that fit Rex's models take it."""

import csv
from pathlib import Path


def labelled_in(folder: Path) -> list[dict[str, str]]:
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))
