"""Accuracy on each labelled set, with a model fitted on the other sets alone.

    python -m benchmarks.held_out FOLDER FOLDER... [--lines FOLDER]

`--lines` are cut from the first folder's pages, and have a column `page`.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter
from sklearn.metrics import adjusted_rand_score

import rex
from rex.description import find_page_ink
from rex.ink.decode import Page, read_page
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.writers.embedding.fitting import fit, read_set
from rex.writers.embedding.handprint import handprint_of
from rex.writers.embedding.model import Model

type Rows = list[dict[str, str]]  # of a folder's labels.csv

WITHHELD_EVERY = 5  # In the open-set test, every fifth writer has no labels.
METHODS = ("nearest", "cotraining")


@dataclass(frozen=True)
class Retrieval:
    """How well the pages of one set find each other. All are shares from 0 to 1."""

    mean_average_precision: float
    adjusted_rand_index: float  # of the clustering
    same_writer_stands_out: float  # of the best matches by the query's writer
    other_writer_stands_out: float  # of the best matches by anyone else

    def __str__(self) -> str:
        return (
            f"mAP {100 * self.mean_average_precision:.1f}, "
            f"ARI {100 * self.adjusted_rand_index:.1f}, "
            f"stands out: own writer {self.same_writer_stands_out:.0%}, "
            f"nearest other {self.other_writer_stands_out:.0%}"
        )


@dataclass(frozen=True)
class Identification:
    """How well unlabelled lines are given their writers. All are shares from 0 to 1."""

    accuracy: float
    confidence: float  # the mean
    known_rejected: float  # of the lines of labelled writers, that get "none of these"
    withheld_rejected: float | None  # of the lines of withheld writers, if there are any

    def __str__(self) -> str:
        text = (
            f"{self.accuracy:.1%} at confidence {self.confidence:.1%}, "
            f"none of these for {self.known_rejected:.1%} of known writers' lines"
        )
        if self.withheld_rejected is not None:
            text += f" and {self.withheld_rejected:.1%} of withheld ones'"
        return text


def embed_folder(folder: Path, model: Model, mixed: bool = False) -> tuple[rex.Hands, Rows]:
    """Embed a labelled folder. `mixed` halves a third of the pages, and thickens another third."""
    rows = read_label_rows(folder)

    def embed(number: int) -> rex.Handprint:
        image: Image.Image = read_page(folder / rows[number]["file"]).image
        if mixed and number % 3 == 1:
            image = image.reduce(2)
        elif mixed and number % 3 == 2:
            image = image.filter(ImageFilter.MinFilter(3))
        ink, _ = find_page_ink(Page(image, None, 1))
        return handprint_of(ink, np.zeros(180), model)

    return rex.Hands(in_parallel(embed, range(len(rows)))), rows


def measure_retrieval(hands: rex.Hands, rows: Rows) -> Retrieval:
    """Let each page query all the others, and cluster them without labels."""
    writers = np.array([row["writer"] for row in rows])
    average_precisions = []
    same_stands_out = []
    other_stands_out = []
    for query, matches in enumerate(hands.all_similar(len(rows) - 1)):
        same_writer = writers[matches.rows] == writers[query]
        other_stands_out.append(hands.stands_out(query, matches.rows[~same_writer][0]))
        if same_writer.any():
            ranks = 1 + np.flatnonzero(same_writer)
            average_precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
            same_stands_out.append(hands.stands_out(query, matches.rows[same_writer][0]))
    return Retrieval(
        mean_average_precision=float(np.mean(average_precisions)),
        adjusted_rand_index=adjusted_rand_score(writers, hands.group()),
        same_writer_stands_out=float(np.mean(same_stands_out)),
        other_writer_stands_out=float(np.mean(other_stands_out)),
    )


def measure_identification(
    hands: rex.Hands, rows: Rows, method: str, label_count: int, withhold: bool
) -> Identification:
    """Label some lines of each writer's fullest page, and score the lines of their other pages."""
    labels, scored_lines = _split_lines(rows, label_count, withhold)
    labelled_writers = set(labels)
    suggestions = {suggestion.row: suggestion for suggestion in hands.identify(labels, method)}
    of_known = []
    of_withheld = []
    for line in scored_lines:
        if rows[line]["writer"] in labelled_writers:
            of_known.append(suggestions[line])
        else:
            of_withheld.append(suggestions[line])
    correct = [suggestion.writer == rows[suggestion.row]["writer"] for suggestion in of_known]
    rejected = [suggestion.none_of_these for suggestion in of_withheld]
    return Identification(
        accuracy=float(np.mean(correct)),
        confidence=float(np.mean([suggestion.confidence for suggestion in of_known])),
        known_rejected=float(np.mean([suggestion.none_of_these for suggestion in of_known])),
        withheld_rejected=float(np.mean(rejected)) if rejected else None,
    )


def _split_lines(
    rows: Rows, label_count: int, withhold: bool
) -> tuple[list[str | None], list[int]]:
    """Return each line's label or None, and the lines that are scored."""
    by_writer: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for line, row in enumerate(rows):
        by_writer[row["writer"]][row["page"]].append(line)
    labels: list[str | None] = [None] * len(rows)
    scored_lines = []
    for number, (writer, by_page) in enumerate(by_writer.items()):
        fullest_page, *other_pages = sorted(by_page.values(), key=len, reverse=True)
        is_withheld = withhold and number % WITHHELD_EVERY == 0
        if not is_withheld:
            for line in fullest_page[:label_count]:
                labels[line] = writer
        for page in other_pages:
            scored_lines += page
    return labels, scored_lines


def main(folders: list[Path], lines_folder: Path | None) -> None:
    sets = {folder: read_set(folder) for folder in folders}
    for folder in folders:
        model = fit([samples for other, samples in sets.items() if other != folder])
        print(f"{folder.name}: {measure_retrieval(*embed_folder(folder, model))}")
        mixed = measure_retrieval(*embed_folder(folder, model, mixed=True))
        print(f"  mixed scans and pens: {mixed}", flush=True)
        if lines_folder and folder == folders[0]:
            hands, rows = embed_folder(lines_folder, model)
            for label_count, withhold in ((3, False), (1, False), (3, True)):
                print(f"  {label_count} labelled")
                for method in METHODS:
                    result = measure_identification(hands, rows, method, label_count, withhold)
                    print(f"    {method} {result}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--lines", type=Path)
    options = parser.parse_args()
    main(options.folders, options.lines)
