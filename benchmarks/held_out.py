"""Accuracy on each labelled set, with a model fitted on the other sets alone.

    python -m benchmarks.held_out FOLDER FOLDER... [--lines FOLDER]

`--lines` are cut from the first folder's pages, and have a column `page`.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter
from sklearn.metrics import adjusted_rand_score

import rex
from rex.description import find_page_ink
from rex.ink.decode import Page, read_page
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.writers.fitting import fit, read_set
from rex.writers.handprint import handprint_of
from rex.writers.model import Model

Rows = list[dict[str, str]]


def embedded(folder: Path, model: Model, mixed: bool = False) -> tuple[rex.Hands, Rows]:
    """`mixed` halves a third of the pages, and thickens the pen of another third."""

    def embed(number: int) -> rex.Handprint:
        image: Image.Image = read_page(folder / rows[number]["file"]).image
        if mixed and number % 3:
            image = image.reduce(2) if number % 3 == 1 else image.filter(ImageFilter.MinFilter(3))
        return handprint_of(find_page_ink(Page(image, None, 1))[0], np.zeros(180), model)

    rows = read_label_rows(folder)
    return rex.Hands(in_parallel(embed, range(len(rows)))), rows


def retrieval(hands: rex.Hands, rows: Rows) -> str:
    writers, precisions = np.array([row["writer"] for row in rows]), []
    stands, misleads = [], []
    for query, found in enumerate(hands.all_similar(len(rows) - 1)):
        same = writers[found.rows] == writers[query]
        misleads.append(hands.stands_out(query, found.rows[~same][0]))
        if len(ranks := 1 + np.flatnonzero(same)):
            precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
            stands.append(hands.stands_out(query, found.rows[same][0]))
    return (
        f"mAP {100 * np.mean(precisions):.1f}, "
        f"ARI {100 * adjusted_rand_score(writers, hands.group()):.1f}, "
        f"stands out: own writer {np.mean(stands):.0%}, nearest other {np.mean(misleads):.0%}"
    )


def identification(hands: rex.Hands, rows: Rows, labels: int, withheld: bool) -> str:
    """Lines of each writer's fullest page are labelled, and lines of their other pages scored."""
    pages: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, row in enumerate(rows):
        pages[row["writer"]][row["page"]].append(number)
    given: dict[int, str] = {}
    scored = []
    for number, (writer, own) in enumerate(pages.items()):
        first, *others = sorted(own.values(), key=len, reverse=True)
        given |= dict.fromkeys(first[:labels], writer) if number % 5 or not withheld else {}
        scored += [line for page in others for line in page]
    told = []
    for method in ("nearest", "cotraining"):
        found = {
            own.row: own for own in hands.identify([*map(given.get, range(len(rows)))], method)
        }
        known = [found[at] for at in scored if rows[at]["writer"] in given.values()]
        strange = [
            found[at].none_of_these for at in scored if rows[at]["writer"] not in given.values()
        ]
        told.append(
            f"{method} {np.mean([own.writer == rows[own.row]['writer'] for own in known]):.1%}"
            f" at confidence {np.mean([own.confidence for own in known]):.1%}, none of these for"
            f" {np.mean([own.none_of_these for own in known]):.1%} of known writers' lines"
            + (f" and {np.mean(strange):.1%} of withheld ones'" if strange else "")
        )
    return "\n    ".join(told)


def main(folders: list[Path], lines: Path | None) -> None:
    sets = {folder: read_set(folder) for folder in folders}
    for folder in folders:
        model = fit([samples for other, samples in sets.items() if other != folder])
        print(f"{folder.name}: {retrieval(*embedded(folder, model))}")
        print(f"  mixed scans and pens: {retrieval(*embedded(folder, model, True))}", flush=True)
        if lines and folder == folders[0]:
            hands, rows = embedded(lines, model)
            for labels, withheld in ((3, False), (1, False), (3, True)):
                print(f"  {labels} labelled\n    {identification(hands, rows, labels, withheld)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--lines", type=Path)
    main(**vars(parser.parse_args()))
