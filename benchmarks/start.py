"""The cost of starting, against bare Django, and how often each kernel is compiled."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.running import REX, environment, save_synthetic_pages, seconds

BARE_DJANGO = (
    "import django; from django.conf import settings; settings.configure(); django.setup()"
)
REPEATS = 15


def start_seconds(command: list[str]) -> float:
    return seconds(partial(subprocess.run, command, check=True, capture_output=True), REPEATS)


def count_compilations(scratch: Path, *arguments: object) -> Counter[str]:
    """Run a `rex` command, and count how often numba compiles each kernel."""
    variables = environment(scratch / "data")
    variables |= {"NUMBA_CACHE_DIR": str(scratch / "kernels"), "NUMBA_DEBUG_CACHE": "1"}
    output = subprocess.check_output([*REX, *map(str, arguments)], env=variables, text=True)
    compilations = Counter[str]()
    for line in output.splitlines():
        if "data saved to" in line:  # numba names each file that it saves after its kernel.
            file_name = line.strip("' ").rpartition(os.sep)[2]
            compilations[file_name.partition("-")[0]] += 1
    return compilations


def main(scratch: Path) -> None:
    baseline = start_seconds([sys.executable, "-c", BARE_DJANGO])
    for arguments in (["--help"], ["import", "--help"]):
        elapsed = start_seconds([*REX, *arguments])
        ratio = elapsed / baseline
        print(f"rex {' '.join(arguments)}: {1000 * elapsed:.0f} ms, x{ratio:.2f} bare Django")

    pages = save_synthetic_pages(scratch / "pages", 8)
    start = time.perf_counter()
    first = count_compilations(scratch, "import", pages)
    elapsed = time.perf_counter() - start
    print(f"first import: {elapsed:.1f} s, {len(first)} kernels, {first.total()} compilations")

    later = count_compilations(scratch, "import", save_synthetic_pages(scratch / "more", 30))
    later += count_compilations(scratch, "describe", pages / "0.jpg")
    print(f"later commands: {later.total()} compilations")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
