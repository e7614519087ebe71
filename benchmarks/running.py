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
HANDS = 40
TOKEN = secrets.token_urlsafe()
AUTHORIZATION = {"Authorization": f"Bearer {TOKEN}"}


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float  # the most that was resident, looked at every 5 ms

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.mebibytes:,.0f} MiB"


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def environment(data: Path) -> dict[str, str]:
    return os.environ | {"REX_DATA_DIR": str(data), "REX_TOKEN": TOKEN}


def open_here(data: Path) -> None:
    """So that this process can use the models."""
    os.environ.update(environment(data))
    configure()
    django.setup()


def run_rex(data: Path, *arguments: object) -> Run:
    command, start, most = [*REX, *map(str, arguments)], time.perf_counter(), 0
    with psutil.Popen(command, env=environment(data), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            most = max(most, process.memory_info().rss)
            time.sleep(0.005)
    if process.returncode:
        raise SystemExit(f"rex {arguments[0]} failed")
    return Run(time.perf_counter() - start, most / 2**20)


@contextmanager
def serving(data: Path) -> Iterator[str]:
    """Gives the site's address."""
    command = [*REX, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment(data), stdout=subprocess.PIPE, text=True) as own:
        try:
            yield next(iter(own.stdout or [])).split()[-1].partition("/?")[0]
        finally:
            own.terminate()


def fetch(address: str, headers: dict[str, str] | None = None) -> None:
    with urllib.request.urlopen(
        urllib.request.Request(address, headers=headers or AUTHORIZATION)
    ) as response:
        response.read()


def save_synthetic_pages(folder: Path, count: int, mark: str = "") -> Path:
    """Colour JPEGs of about 1.5 megapixels. A few hands recur, but no two files are equal."""
    folder.mkdir()
    hands = []
    for hand in range(min(HANDS, count)):
        page = ImageOps.colorize(draw_page(random_style(hand), 45, 10, hand), "#302010", "#e8dcc0")
        page.save(data := io.BytesIO(), "JPEG", quality=85)
        hands.append(data.getvalue())
    for number in range(count):
        (folder / f"{number}.jpg").write_bytes(hands[number % HANDS] + f"{mark}{number}".encode())
    return folder
