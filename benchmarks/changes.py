"""Changes of hand in sequences that were spliced from labelled writers.

    python -m benchmarks.changes FOLDER...

Pages are spliced by writer. Lines are spliced as images, and Rex must find them on that page. A
folder whose labels have a column `page` holds lines; other pages are stacked whole.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, chain, groupby
from pathlib import Path

import numpy as np
from PIL import Image

import rex
from rex.description import find_page_ink
from rex.ink.decode import Page, read_page
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.writers.clustering.change_points import HandSequence
from rex.writers.clustering.lines import measure_lines
from rex.writers.embedding.handprint import QUANTIZATION_STEP, RECORD

type Stint = list[Path]  # the files that one writer wrote in a row
type Group = tuple[str, Stint]  # with its writer
type Trial = tuple[HandSequence, list[int]]  # with the positions of its true changes

SPLICES = 60
SPLICED_WRITERS = 3
MAX_STINT = 8  # files of one writer in a splice
TOLERANCE = 1  # A proposed change is right if it is at most this many steps from a true one.
MARGIN = 40  # px around a spliced page


def group_files(folder: Path, column: str) -> list[Group]:
    """Group a folder's files by writer and by a column. Without the column, each stands alone."""
    rows = sorted(read_label_rows(folder), key=lambda row: (row["writer"], row["file"]))
    groups = []
    for (writer, _), group in groupby(
        rows, lambda row: (row["writer"], row.get(column, row["file"]))
    ):
        groups.append((writer, [folder / row["file"] for row in group]))
    return groups


def splices(groups: list[Group], writer_count: int) -> Iterator[list[Stint]]:
    """Yield random splices of several writers, or for one writer, a whole stint by each."""
    random = np.random.default_rng(writer_count)
    stint_by_writer = dict(groups[index] for index in random.permutation(len(groups)))
    writer_stints = list(stint_by_writer.values())
    if writer_count == 1:
        for stint in writer_stints:
            yield [stint]
        return
    for _ in range(SPLICES):
        chosen = random.choice(len(writer_stints), writer_count, replace=False)
        yield [writer_stints[index][:MAX_STINT] for index in chosen]


@cache
def handprint_bytes(path: Path) -> bytes:
    return rex.embed(path).data


def trial_of_pages(splice: list[Stint]) -> Trial:
    """Put the pages in a sequence."""
    records = np.frombuffer(b"".join(map(handprint_bytes, chain(*splice))), RECORD)
    true_changes = list(accumulate(len(stint) for stint in splice[:-1]))
    return HandSequence(records["vector"] * QUANTIZATION_STEP, records["amount"]), true_changes


def trial_of_lines(splice: list[Stint]) -> Trial:
    """Stack the images into one page, and let Rex find its lines."""
    images = []
    stint_bottoms = []  # px below the margin
    for stint in splice:
        images += [read_page(path).image for path in stint]
        stint_bottoms.append(sum(image.height for image in images))
    width = max(image.width for image in images)
    page = Image.new("L", (width + 2 * MARGIN, stint_bottoms[-1] + 2 * MARGIN), 255)
    top = MARGIN
    for image in images:
        page.paste(image, (MARGIN, top))
        top += image.height
    ink, factor = find_page_ink(Page(page, None, 1))
    lines = measure_lines(ink)
    line_middles = np.array([points[:, 1].mean() * factor - MARGIN for points in lines.points])
    return lines.sequence, [int((line_middles < bottom).sum()) for bottom in stint_bottoms[:-1]]


def summary(make_trial: Callable[[list[Stint]], Trial], groups: list[Group]) -> str:
    """Count false changes in sequences of one writer, and hits and misses in spliced ones."""
    unspliced = in_parallel(make_trial, splices(groups, 1))
    false_alarms = [bool(sequence.changes()) for sequence, _ in unspliced]
    hits = []
    wrong_proposals = []
    for sequence, true_changes in in_parallel(make_trial, splices(groups, SPLICED_WRITERS)):
        proposed = [change.at for change in sequence.changes()]
        hits += [_is_near(position, proposed) for position in true_changes]
        wrong_proposals += [not _is_near(position, true_changes) for position in proposed]
    return (
        f"{np.mean(hits):.1%} of {len(hits)} found, "
        f"{np.mean(wrong_proposals):.1%} of proposals wrong; "
        f"a false change in {np.mean(false_alarms):.1%} of {len(false_alarms)} one-hand sequences"
    )


def _is_near(position: int, others: list[int]) -> bool:
    return any(abs(position - other) <= TOLERANCE for other in others)


def main(folder: Path) -> None:
    pages = group_files(folder, "page")
    if all(len(files) == 1 for _, files in pages):
        by_writer = group_files(folder, "writer")
        several_pages = [(writer, files) for writer, files in by_writer if len(files) > 1]
        print(f"{folder.name}, pages: {summary(trial_of_pages, several_pages)}", flush=True)
    print(f"{folder.name}, lines: {summary(trial_of_lines, pages)}", flush=True)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        main(Path(argument))
