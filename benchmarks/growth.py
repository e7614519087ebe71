"""Time to a page, and memory, from 400 pages to 4,000."""

import tempfile
from pathlib import Path

from benchmarks.running import run_rex, save_synthetic_pages


def main(scratch: Path) -> None:
    data = scratch / "data"
    run_rex(data, "import", save_synthetic_pages(scratch / "warm", 4))
    few, many = (
        run_rex(data, "import", save_synthetic_pages(scratch / str(count), count))
        for count in (400, 4000)
    )
    print(f"  400 pages: {1000 * few.seconds / 400:.1f} ms each, {few.mebibytes:.0f} MiB")
    print(f"4,000 pages: {1000 * many.seconds / 4000:.1f} ms each, {many.mebibytes:.0f} MiB")
    print(f"time to a page x{many.seconds / few.seconds / 10:.2f}")
    print(f"memory x{many.mebibytes / few.mebibytes:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
