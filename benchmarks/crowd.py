"""Fifty users during an import into a large collection; and on servers, two workers against one.

    python -m benchmarks.crowd                          # a laptop's Rex, with accounts
    python -m tests.servers python -m benchmarks.crowd  # PostgreSQL, Redis and S3

Each worker has a core and a data folder of its own, as if it were another machine.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import quantiles
from typing import TYPE_CHECKING, Any
from unittest import mock

import psutil

from benchmarks.running import (
    REX,
    environment,
    fetch,
    open_here,
    run_rex,
    save_synthetic_pages,
    seconds,
)
from benchmarks.scale import ADDRESSES

if TYPE_CHECKING:
    from rex.site.models import Job

USERS, DOCUMENTS, PAGES = 50, 10_000, 2000
PAUSE = 1  # seconds between one user's requests
SERVERS = ("postgres", "redis-server", "weed")
SHARED = "REX_REDIS_URL" in os.environ


@contextmanager
def started(command: list[str], data: Path, core: int | None = None) -> Iterator[None]:
    cores = os.sched_getaffinity(0) if core is None else {core}
    with subprocess.Popen(
        command,
        env=environment(data),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    ) as process:
        try:
            yield
        finally:
            process.terminate()


def importing(scratch: Path, name: str) -> Job:
    """Pages that no earlier import had, from a folder that every worker can read."""
    from corpus.importing.start import import_path

    pages = save_synthetic_pages(Path(tempfile.mkdtemp(dir=scratch), "pages"), PAGES, name)
    return import_path(pages, name).job


def is_running(job: Job) -> bool:
    job.refresh_from_db()
    if job.state == "failed":
        raise SystemExit(job.message)
    return not job.finished


def spent() -> dict[str, float]:
    """Seconds of processor time that each server has used so far."""
    found = dict.fromkeys(SERVERS, 0.0)
    for process in psutil.Process().parent().children(recursive=True):
        if process.name() in found:
            found[process.name()] += sum(process.cpu_times()[:4])
    return found


def pace(scratch: Path, workers: int) -> float:
    """Pages to a second."""
    with ExitStack() as stack:
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            stack.enter_context(started([*REX, "worker"], scratch / f"{workers}-{core}", core))
        time.sleep(10)  # They start.
        job, before, start = importing(scratch, f"By {workers}"), spent(), time.perf_counter()
        while is_running(job):
            time.sleep(0.1)
        took = time.perf_counter() - start
    shares = {name: round(1000 * (own - before[name]) / PAGES, 2) for name, own in spent().items()}
    print(f"{workers} at work: {PAGES / took:.1f} pages a second; servers' ms to a page: {shares}")
    return PAGES / took


def costs(scratch: Path) -> None:
    """What a page costs that more workers cannot share."""
    from django.db import connection

    from corpus.importing import work
    from corpus.importing.recording import record
    from rex.site.background import jobs

    def size() -> int:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            return int(cursor.fetchone()[0])

    def timed(*given: Any) -> None:
        locked.append(seconds(partial(record, *given), 1))

    before, locked = size(), list[float]()
    with mock.patch.object(work, "record", timed):
        jobs.run(importing(scratch, "Here").pk)
    rows, alone = (size() - before) / PAGES / 1000, 1000 * sum(locked) / PAGES
    print(f"a page: {rows:.1f} kB of rows, and {alone:.1f} ms under its collection's lock")


def crowd(scratch: Path, site: str) -> None:
    from django.contrib.auth.models import User

    from benchmarks.filling import fill
    from rex.site.accounts.tokens import new_token

    place, times, errors = fill(DOCUMENTS), list[float](), list[Exception]()
    tokens = [new_token(User.objects.create(username=str(own)), "") for own in range(USERS)]
    job = importing(scratch, f"Synthetic {DOCUMENTS}")

    def visit(user: int) -> None:
        for address in islice(cycle(ADDRESSES), user, None):
            start = time.perf_counter()
            try:
                fetch(site + address.format(**place), {"Authorization": f"Bearer {tokens[user]}"})
            except OSError as error:
                errors.append(error)
            times.append(time.perf_counter() - start)
            if job.finished:
                return
            time.sleep(PAUSE)

    with ThreadPoolExecutor(USERS) as pool:
        pool.map(visit, range(USERS))
        while is_running(job):
            time.sleep(0.5)
    middle, slow = (quantiles(times, n=20)[at] for at in (9, 18))
    print(f"{USERS} users: {len(errors)} errors in {len(times):,} requests {errors[:3]}")
    print(f"half within {middle:.1f} s, and 95% within {slow:.1f} s. {job.message}")


def main(scratch: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    os.environ.update(REX_URL=(site := f"http://127.0.0.1:{port}"), REX_SECRET_KEY="for benchmarks")
    run_rex(data := scratch / "data", "import", save_synthetic_pages(scratch / "pages", 40))
    open_here(data)
    with ExitStack() as stack:
        if SHARED:
            costs(scratch)
            one, two = pace(scratch, 1), pace(scratch, 2)
            print(f"two workers against one: x{two / one:.2f}", flush=True)
            web = [sys.executable, "-m", "gunicorn", "rex.site.wsgi", "--no-control-socket"]
            web += ["--workers=2", "--threads=8", f"--bind=127.0.0.1:{port}"]
            stack.enter_context(started(web, scratch / "web"))
            stack.enter_context(started([*REX, "worker"], scratch / "worker"))
        else:
            stack.enter_context(started([*REX, "serve", f"--port={port}"], data))
        crowd(scratch, site)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
