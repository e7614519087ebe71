"""The cost of starting, against bare Django, and how often each kernel is compiled."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.running import REX, environment, save_synthetic_pages, seconds

BARE = "import django; from django.conf import settings; settings.configure(); django.setup()"


def compiled(scratch: Path, *arguments: object) -> Counter[str]:
    """numba names each file that it saves after its kernel."""
    cache = {"NUMBA_CACHE_DIR": str(scratch / "kernels"), "NUMBA_DEBUG_CACHE": "1"}
    command = [*REX, *map(str, arguments)]
    told = subprocess.check_output(command, env=environment(scratch / "data") | cache, text=True)
    saved = [line.strip("' ") for line in told.splitlines() if "data saved to" in line]
    return Counter(line.rpartition(os.sep)[2].partition("-")[0] for line in saved)


def main(scratch: Path) -> None:
    run = partial(subprocess.run, check=True, capture_output=True)
    bare = seconds(partial(run, [sys.executable, "-c", BARE]), 15)
    for arguments in (["--help"], ["import", "--help"]):
        own = seconds(partial(run, [*REX, *arguments]), 15)
        print(f"rex {' '.join(arguments)}: {1000 * own:.0f} ms, x{own / bare:.2f} bare Django")
    pages, first = save_synthetic_pages(scratch / "pages", 8), Counter[str]()
    took = seconds(lambda: first.update(compiled(scratch, "import", pages)), 1)
    print(f"first import: {took:.1f} s, {len(first)} kernels, {first.total()} compilations")
    later = compiled(scratch, "import", save_synthetic_pages(scratch / "more", 30))
    later += compiled(scratch, "describe", pages / "0.jpg")
    print(f"later commands: {later.total()} compilations")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
