"""A case of two pages against their import, and calibration against the size of its population."""

import tempfile
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

import rex
from benchmarks.running import run_rex, seconds
from rex.boxes import WHOLE_PAGE
from rex.description import index_page
from rex.ink.decode import read_page
from rex.synthetic import draw_page, random_style

WRITERS = (20, 200)


def save_writers(folder: Path, writers: range) -> list[Path]:
    folder.mkdir()
    files = [folder / f"{writer}-{sheet}.png" for writer in writers for sheet in range(2)]
    for number, file in enumerate(files):
        draw_page(random_style(writers[number // 2]), 45, 6, number + 1).save(
            file, compress_level=1
        )
    rows = (f"{file.name},{file.stem[:-2]}\n" for file in files)
    (folder / "labels.csv").write_text("file,writer\n" + "".join(rows))
    return files


def main(scratch: Path) -> None:
    pair, data = save_writers(scratch / "case", range(999, 1000)), scratch / "data"
    population = save_writers(scratch / "population", range(WRITERS[-1]))

    def calibrate(writers: int) -> object:
        members = [rex.read_member(file, file.stem[:-2]) for file in population[: 2 * writers]]
        return rex.calibrate(members, "synthetic")

    def compare() -> None:
        rex.Comparer([rex.read_writing(pair[0])], reference).compare(rex.read_writing(pair[1]))

    reference = rex.calibrate([rex.read_member(own, own.stem[:-2]) for own in population[:120]], "")
    importing = seconds(lambda: [index_page(read_page(own), WHOLE_PAGE, None) for own in pair], 15)
    print(f"library: a case of two pages, x{seconds(compare, 15) / importing:.2f} measuring them")
    few, many = (seconds(partial(calibrate, own), 1) / own for own in WRITERS)
    print(f"calibration: {1000 * few:.0f} ms to a writer of 20, x{many / few:.2f} that among 200")
    run_rex(data, "import", scratch / "population")
    asked = ("compare", "--known", pair[0], "--questioned", pair[1], "--population", "population")
    first, again = (run_rex(data, *asked).seconds for _ in range(2))
    importing = run_rex(data, "import", scratch / "case").seconds
    print(
        f"command: x{again / importing:.2f} their import, and x{first / importing:.1f} to calibrate"
    )


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
