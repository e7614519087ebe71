"""Time things, and make synthetic pages to time them on."""

import io
import os
import secrets
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import django
import psutil
from PIL import ImageOps

from rex.site.cli import configure
from rex.synthetic import draw_page, random_style

REX = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
HAND_COUNT = 40  # distinct synthetic hands. Further pages repeat them.
MEMORY_SAMPLE_INTERVAL = 0.005  # seconds
TOKEN = secrets.token_urlsafe()
AUTHORIZATION = {"Authorization": f"Bearer {TOKEN}"}


@dataclass(frozen=True)
class Run:
    """What one command cost."""

    seconds: float
    mebibytes: float  # the peak of resident memory

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.mebibytes:,.0f} MiB"


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """Return the median time that some work takes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def environment(data: Path) -> dict[str, str]:
    return os.environ | {"REX_DATA_DIR": str(data), "REX_TOKEN": TOKEN}


def open_here(data: Path) -> None:
    """Set up Django on a data folder, so that this process can use the models."""
    os.environ.update(environment(data))
    configure()
    django.setup()


def run_rex(data: Path, *arguments: object) -> Run:
    """Run a `rex` command on a data folder, and measure it."""
    command = [*REX, *map(str, arguments)]
    start = time.perf_counter()
    peak_bytes = 0
    with psutil.Popen(command, env=environment(data), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak_bytes = max(peak_bytes, process.memory_info().rss)
            time.sleep(MEMORY_SAMPLE_INTERVAL)
    if process.returncode:
        raise SystemExit(f"rex {arguments[0]} failed")
    return Run(time.perf_counter() - start, peak_bytes / 2**20)


@contextmanager
def serving(data: Path) -> Iterator[str]:
    """Run `rex serve` for the length of a block, and provide the site's address."""
    command = [*REX, "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=environment(data), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout
            address_with_token = process.stdout.readline().split()[-1]
            yield address_with_token.partition("/?")[0]
        finally:
            process.terminate()


def fetch(address: str, headers: dict[str, str] | None = None) -> None:
    request = urllib.request.Request(address, headers=headers or AUTHORIZATION)
    with urllib.request.urlopen(request) as response:
        response.read()


def save_synthetic_pages(folder: Path, count: int, mark: str = "") -> Path:
    """Fill a new folder with colour JPEGs of about 1.5 megapixels, and return it.

    A few pages recur, but each file ends in `mark` and its number, so no two files are equal.
    """
    folder.mkdir()
    jpegs = [_synthetic_jpeg(hand) for hand in range(min(HAND_COUNT, count))]
    for number in range(count):
        trailer = f"{mark}{number}".encode()
        (folder / f"{number}.jpg").write_bytes(jpegs[number % HAND_COUNT] + trailer)
    return folder


def _synthetic_jpeg(hand: int) -> bytes:
    page = draw_page(random_style(hand), 45, 10, hand)
    buffer = io.BytesIO()
    ImageOps.colorize(page, black="#302010", white="#e8dcc0").save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
