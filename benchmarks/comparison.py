"""A case of two pages against their import, and calibration against the size of its population."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

import rex
from benchmarks.running import run_rex, seconds
from rex.boxes import WHOLE_PAGE
from rex.description import index_page
from rex.ink.decode import read_page
from rex.synthetic import draw_page, random_style

FEW_WRITERS = 20
MANY_WRITERS = 200
REFERENCE_WRITERS = 60  # in the population that the case is timed with
PAGES = 2  # to a writer


def save_writers(folder: Path, writers: range) -> list[Path]:
    """Save synthetic pages with a labels.csv, and return the pages."""
    folder.mkdir()
    files: list[Path] = []
    for writer in writers:
        for sheet in range(PAGES):
            file = folder / f"{writer}-{sheet}.png"
            draw_page(random_style(writer), 45, 6, len(files) + 1).save(file, compress_level=1)
            files.append(file)
    rows = (f"{file.name},{writer_of(file)}\n" for file in files)
    (folder / "labels.csv").write_text("file,writer\n" + "".join(rows))
    return files


def writer_of(file: Path) -> str:
    return file.stem.partition("-")[0]


def time_library(case: list[Path], population: list[Path]) -> None:
    known, questioned = case

    def calibrate(writer_count: int) -> Any:
        files = population[: PAGES * writer_count]
        return rex.calibrate(
            [rex.read_member(file, writer_of(file)) for file in files], "synthetic"
        )

    def measure() -> None:
        for file in case:
            index_page(read_page(file), WHOLE_PAGE, None)

    def compare() -> None:
        rex.Comparer([rex.read_writing(known)], reference).compare(rex.read_writing(questioned))

    reference = calibrate(REFERENCE_WRITERS)
    measuring = seconds(measure, 15)
    print(f"library: a case of two pages, x{seconds(compare, 15) / measuring:.2f} measuring them")
    few = seconds(partial(calibrate, FEW_WRITERS), 1) / FEW_WRITERS
    many = seconds(partial(calibrate, MANY_WRITERS), 1) / MANY_WRITERS
    print(f"calibration: {1000 * few:.0f} ms to a writer of 20, x{many / few:.2f} that among 200")


def time_command(scratch: Path, case: list[Path]) -> None:
    known, questioned = case
    data = scratch / "data"
    run_rex(data, "import", scratch / "population")
    command = (
        "compare",
        "--known",
        known,
        "--questioned",
        questioned,
        "--population",
        "population",
    )
    first = run_rex(data, *command).seconds  # This one calibrates too.
    again = run_rex(data, *command).seconds
    importing = run_rex(data, "import", scratch / "case").seconds
    print(
        f"command: x{again / importing:.2f} their import, and x{first / importing:.1f} to calibrate"
    )


def main(scratch: Path) -> None:
    case = save_writers(scratch / "case", range(999, 1000))
    population = save_writers(scratch / "population", range(MANY_WRITERS))
    time_library(case, population)
    time_command(scratch, case)


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
