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

USERS = 50
DOCUMENTS = 10_000  # in the collection that they browse
PAGES = 2000  # in each import
WORKER_STARTUP = 10  # seconds that workers get to start before they are timed
PAUSE = 1  # seconds between one user's requests
SERVERS = ("postgres", "redis-server", "weed")
USES_SERVERS = "REX_REDIS_URL" in os.environ


@contextmanager
def started(command: list[str], data: Path, core: int | None = None) -> Iterator[None]:
    """Run a command for the length of a block, on one core if that is given."""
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


def start_import(scratch: Path, name: str) -> Job:
    """Queue an import of pages that no earlier one had, from a folder that workers can read."""
    from corpus.importing.start import import_path

    pages = save_synthetic_pages(Path(tempfile.mkdtemp(dir=scratch), "pages"), PAGES, name)
    return import_path(pages, name).job


def is_running(job: Job) -> bool:
    job.refresh_from_db()
    if job.state == "failed":
        raise SystemExit(job.message)
    return not job.finished


def server_cpu_seconds() -> dict[str, float]:
    """Return the processor time that each server has used so far, with its ended children."""
    totals = dict.fromkeys(SERVERS, 0.0)
    for process in psutil.Process().parent().children(recursive=True):
        if process.name() in totals:
            times = process.cpu_times()
            totals[process.name()] += (
                times.user + times.system + times.children_user + times.children_system
            )
    return totals


def measure_throughput(scratch: Path, workers: int) -> float:
    """Import with that many workers, and return the pages per second."""
    with ExitStack() as stack:
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            stack.enter_context(started([*REX, "worker"], scratch / f"{workers}-{core}", core))
        time.sleep(WORKER_STARTUP)
        job = start_import(scratch, f"By {workers}")
        cpu_before = server_cpu_seconds()
        start = time.perf_counter()
        while is_running(job):
            time.sleep(0.1)
        throughput = PAGES / (time.perf_counter() - start)
    server_ms = {
        server: round(1000 * (cpu_after - cpu_before[server]) / PAGES, 2)
        for server, cpu_after in server_cpu_seconds().items()
    }
    print(f"{workers} at work: {throughput:.1f} pages a second; servers' ms to a page: {server_ms}")
    return throughput


def measure_serial_costs(scratch: Path) -> None:
    """Print those costs of a page that more workers cannot share."""
    from django.db import connection

    from corpus.importing import work
    from corpus.importing.recording import record
    from rex.site.background import jobs

    def database_bytes() -> int:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            return int(cursor.fetchone()[0])

    locked_seconds: list[float] = []

    def timed_record(*arguments: Any) -> None:
        locked_seconds.append(seconds(partial(record, *arguments), 1))

    bytes_before = database_bytes()
    with mock.patch.object(work, "record", timed_record):
        jobs.run(start_import(scratch, "Here").pk)
    row_kb = (database_bytes() - bytes_before) / PAGES / 1000
    locked_ms = 1000 * sum(locked_seconds) / PAGES
    print(f"a page: {row_kb:.1f} kB of rows, and {locked_ms:.1f} ms under its collection's lock")


def simulate_users(scratch: Path, site: str) -> None:
    """Have every user browse until an import has ended, and print how long they waited."""
    from django.contrib.auth.models import User

    from benchmarks.filling import fill
    from rex.site.accounts.tokens import new_token

    ids = fill(DOCUMENTS)
    latencies: list[float] = []
    errors: list[Exception] = []
    tokens = [new_token(User.objects.create(username=str(user)), "") for user in range(USERS)]
    job = start_import(scratch, f"Synthetic {DOCUMENTS}")

    def visit(user: int) -> None:
        for address in islice(cycle(ADDRESSES), user, None):
            start = time.perf_counter()
            try:
                fetch(site + address.format(**ids), {"Authorization": f"Bearer {tokens[user]}"})
            except OSError as error:
                errors.append(error)
            latencies.append(time.perf_counter() - start)
            if job.finished:
                return
            time.sleep(PAUSE)

    with ThreadPoolExecutor(USERS) as pool:
        pool.map(visit, range(USERS))
        while is_running(job):
            time.sleep(0.5)
    percentiles = dict(enumerate(quantiles(latencies, n=100), start=1))
    median, slow = percentiles[50], percentiles[95]
    print(f"{USERS} users: {len(errors)} errors in {len(latencies):,} requests {errors[:3]}")
    print(f"half within {median:.1f} s, and 95% within {slow:.1f} s. {job.message}")


def main(scratch: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = f"http://127.0.0.1:{port}"
    os.environ.update(REX_URL=site, REX_SECRET_KEY="for benchmarks")
    data = scratch / "data"
    run_rex(data, "import", save_synthetic_pages(scratch / "pages", 40))
    open_here(data)
    with ExitStack() as stack:
        if USES_SERVERS:
            measure_serial_costs(scratch)
            with_one_worker = measure_throughput(scratch, 1)
            with_two_workers = measure_throughput(scratch, 2)
            print(f"two workers against one: x{with_two_workers / with_one_worker:.2f}", flush=True)
            gunicorn = [sys.executable, "-m", "gunicorn", "rex.site.wsgi", "--no-control-socket"]
            gunicorn += ["--workers=2", "--threads=8", f"--bind=127.0.0.1:{port}"]
            stack.enter_context(started(gunicorn, scratch / "web"))
            stack.enter_context(started([*REX, "worker"], scratch / "worker"))
        else:
            stack.enter_context(started([*REX, "serve", f"--port={port}"], data))
        simulate_users(scratch, site)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
