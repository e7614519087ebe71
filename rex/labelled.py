"""Read a folder of labelled files, as the scripts that fit Rex's models take it."""

import csv
from pathlib import Path


def read_label_rows(folder: Path) -> list[dict[str, str]]:
    """Read the folder's `labels.csv`, with one dict for each row, keyed by the column names."""
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))
