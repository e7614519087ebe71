"""Time to a page, and memory, from 400 pages to 4,000."""

import tempfile
from pathlib import Path

from benchmarks.running import run_rex, save_synthetic_pages

FEW_PAGES = 400
MANY_PAGES = 4000


def time_import(scratch: Path, count: int) -> tuple[float, float]:
    """Import synthetic pages, and return the seconds to a page and the peak memory in MiB."""
    run = run_rex(scratch / "data", "import", save_synthetic_pages(scratch / str(count), count))
    print(f"{count:5,} pages: {1000 * run.seconds / count:.1f} ms each, {run.mebibytes:.0f} MiB")
    return run.seconds / count, run.mebibytes


def main(scratch: Path) -> None:
    # The first import compiles the kernels.
    run_rex(scratch / "data", "import", save_synthetic_pages(scratch / "warm", 4))
    few_seconds, few_memory = time_import(scratch, FEW_PAGES)
    many_seconds, many_memory = time_import(scratch, MANY_PAGES)
    print(f"time to a page x{many_seconds / few_seconds:.2f}")
    print(f"memory x{many_memory / few_memory:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
