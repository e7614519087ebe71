"""Changes of hand in sequences that were spliced from labelled writers.

    python -m benchmarks.changes FOLDER...

Pages are spliced by writer. Lines are spliced as images, and Rex must find them on that page. A
folder whose labels have a column `page` holds lines; other pages are stacked whole.
"""

import csv
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np
from PIL import Image

import rex
from rex.description import find_page_ink
from rex.ink.decode import Page, read_page
from rex.parallel import in_parallel
from rex.writers.changes import Sequence
from rex.writers.handprint import QUANTUM, RECORD
from rex.writers.lines import lines_of

Trial = tuple[Sequence, list[int]]  # with its true changes

SPLICED = 60
MOST_LINES = 8  # of one writer in a splice


def grouped(folder: Path, column: str) -> list[tuple[str, list[Path]]]:
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as table:
        rows = sorted(csv.DictReader(table), key=lambda row: (row["writer"], row["file"]))
    groups = groupby(rows, lambda row: (row["writer"], row.get(column, row["file"])))
    return [(writer, [folder / row["file"] for row in own]) for (writer, _), own in groups]


def splices(groups: list[tuple[str, list[Path]]], hands: int) -> Iterator[list[list[Path]]]:
    random = np.random.default_rng(hands)
    by_writer = dict(groups[at] for at in random.permutation(len(groups)))
    stints = list(by_writer.values())
    if hands == 1:
        yield from ([own] for own in stints)
    for _ in range(SPLICED * (hands > 1)):
        yield [stints[at][:MOST_LINES] for at in random.choice(len(stints), hands, replace=False)]


@cache
def handprint(path: Path) -> bytes:
    return rex.embed(path).data


def of_pages(stints: list[list[Path]]) -> Trial:
    records = np.frombuffer(b"".join(handprint(one) for own in stints for one in own), RECORD)
    return Sequence(records["vector"] * QUANTUM, records["amount"]), [
        *accumulate(map(len, stints))
    ][:-1]


def of_lines(stints: list[list[Path]]) -> Trial:
    images = [[read_page(one).image for one in own] for own in stints]
    every = [one for own in images for one in own]
    page = Image.new(
        "L", (max(own.width for own in every) + 80, sum(own.height for own in every) + 80), 255
    )
    for image, top in zip(
        every, accumulate((own.height for own in every), initial=40), strict=False
    ):
        page.paste(image, (40, top))
    ink, factor = find_page_ink(Page(page, None, 1))
    lines, ends = lines_of(ink), accumulate(sum(one.height for one in own) for own in images[:-1])
    heights = np.array([own[:, 1].mean() * factor - 40 for own in lines.points])
    return lines.sequence, [int((heights < end).sum()) for end in ends]


def trials(folder: Path) -> Iterator[tuple[str, list[Trial], list[Trial]]]:
    """Of one hand, and spliced from three."""
    kinds: list[tuple[str, Callable[[list[list[Path]]], Trial], list[tuple[str, list[Path]]]]] = []
    pages = grouped(folder, "page")
    if all(len(own) == 1 for _, own in pages):
        kinds.append(
            ("pages", of_pages, [own for own in grouped(folder, "writer") if len(own[1]) > 1])
        )
    for name, make, groups in [*kinds, ("lines", of_lines, pages)]:
        yield name, *(list(in_parallel(make, splices(groups, hands))) for hands in (1, 3))  # type: ignore[misc]


def rates(plain: list[Trial], spliced: list[Trial]) -> str:
    proposed = [([own.at for own in sequence.changes()], true) for sequence, true in spliced]
    found = [any(abs(at - own) <= 1 for own in every) for every, true in proposed for at in true]
    wrong = [all(abs(at - own) > 1 for at in true) for every, true in proposed for own in every]
    false = [bool(sequence.changes()) for sequence, _ in plain]
    return (
        f"{np.mean(found):.1%} of {len(found)} found, {np.mean(wrong):.1%} of proposals wrong; "
        f"a false change in {np.mean(false):.1%} of {len(false)} one-hand sequences"
    )


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        for kind, *both in trials(path):
            print(f"{path.name}, {kind}: {rates(*both)}", flush=True)
