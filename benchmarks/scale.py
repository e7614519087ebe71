"""Pages and API calls on 1,000, 10,000 and 100,000 documents, then fifty users during an import.

The documents are synthetic: rows of measured pages, repeated with noise on their values. With
REX_DATABASE_URL and the rest set, it measures those servers.
"""

import os
import subprocess
import tempfile
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from pathlib import Path

import django
import numpy as np

from benchmarks.running import (
    REX,
    environment,
    fetch,
    run_rex,
    save_synthetic_pages,
    seconds,
    serving,
)
from rex.site.cli import configure

COUNTS = (1_000, 10_000, 100_000)
USERS = 50
ADDRESSES = (
    "/collections/{collection}/?by=density&min.slant=0",
    "/collections/{collection}/?ask=round,+leaning+right,+before+1500",
    "/collections/{collection}/?q=box7",
    "/collections/{collection}/population/",
    "/documents/{document}/",
    "/api/collections/{collection}/documents/?by=slant",
    "/api/collections/{collection}/asked/?ask=round,+leaning+right,+before+1500",
    "/api/collections/{collection}/population/",
    "/api/documents/{document}/",
)


def fill(count: int) -> dict[str, int]:
    from corpus.models import Collection, Document

    measured, random = list(Document.objects.filter(collection=1)), np.random.default_rng(count)
    collection = Collection.objects.create(name=f"Synthetic {count}")

    def made(number: int) -> Document:
        own, noise = copy(measured[number % len(measured)]), random.normal(1, 0.05)
        own.pk, own.collection, own.file = None, collection, f"box{number // 100}/{number}.jpg"
        own.writer, own.metadata = f"W{number // 10}", {"date": str(1300 + number % 400)}
        own.values = {
            name: [one[0] and one[0] * noise, *one[1:]] for name, one in own.values.items()
        }
        return own

    for start in range(0, count, 1000):
        last = Document.objects.bulk_create(map(made, range(start, start + 1000)))[-1]
    return {"collection": collection.pk, "document": last.pk}


def visit(site: str, place: dict[str, int], importing: "subprocess.Popen[bytes]") -> list[bool]:
    """Whether each request failed."""
    failed: list[bool] = []
    while importing.poll() is None:
        try:
            fetch(site + ADDRESSES[len(failed) % len(ADDRESSES)].format(**place))
            failed.append(False)
        except (urllib.error.URLError, ConnectionError):
            failed.append(True)
    return failed


def main(scratch: Path) -> None:
    run_rex(data := scratch / "data", "import", save_synthetic_pages(scratch / "pages", 40))
    os.environ.update(environment(data))
    configure()
    django.setup()
    places = [*map(fill, COUNTS)]
    with serving(data) as site:
        print(f"first ms on the largest; usual ms on {COUNTS}; growth")
        for address in ADDRESSES:
            calls = [partial(fetch, site + address.format(**place)) for place in places]
            first, usual = (
                [seconds(own, 1) for own in calls][-1],
                [seconds(own, 9) for own in calls],
            )
            times = "".join(f"{1000 * own:6.0f}" for own in (first, *usual))
            print(f"{times}  x{usual[-1] / usual[0]:<5.1f}{address}", flush=True)
        more = save_synthetic_pages(scratch / "more", 200)
        command = [*REX, "import", str(more), "--collection", f"Synthetic {COUNTS[0]}"]
        with subprocess.Popen(command) as importing, ThreadPoolExecutor(USERS) as pool:
            visits = [pool.submit(visit, site, places[0], importing) for _ in range(USERS)]
            failed = [own for one in visits for own in one.result()]
        print(f"{USERS} users during an import: {sum(failed)} errors in {len(failed)} requests")
    for count in COUNTS[1:]:
        print(f"export of {count}: {run_rex(data, 'export', f'Synthetic {count}')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
