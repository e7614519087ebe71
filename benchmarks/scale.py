"""Pages, API calls and commands on 1,000, 10,000 and 100,000 synthetic documents."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.running import (
    AUTHORIZATION,
    fetch,
    open_here,
    run_rex,
    save_synthetic_pages,
    seconds,
    serving,
)

COUNTS = (1_000, 10_000, 100_000)
ADDRESSES = (
    "/collections/{collection}/?by=density&min.slant=0",
    "/collections/{collection}/?ask=round,+leaning+right,+before+1500",
    "/collections/{collection}/?q=box7",
    "/collections/{collection}/population/",
    "/documents/{document}/",
    "/api/collections/{collection}/documents/?by=slant",
    "/api/collections/{collection}/documents/?q=box7",
    "/api/collections/{collection}/asked/?ask=round,+leaning+right,+before+1500",
    "/api/collections/{collection}/population/",
    "/api/documents/{document}/",
    "/collections/{collection}/similar/?document={document}",
    "/api/collections/{collection}/similar/?document={document}",
)


def count_queries(address: str) -> int:
    """Return the number of database queries that a request makes once the caches are warm."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"Host": "localhost"} | AUTHORIZATION)
    client.get(address, follow=True)
    with CaptureQueriesContext(connection) as queries:
        client.get(address, follow=True)
    return len(queries)


def relabel(document_id: int) -> None:
    from corpus.labels.editing import edit_labels
    from corpus.models import Document

    edit_labels(Document.objects.get(pk=document_id), None, {"date": "1500"})


def time_address(site: str, address: str, ids_by_size: list[dict[str, int]]) -> None:
    """Print one row of the table. `ids_by_size` fills in the address for each collection."""
    paths = [address.format(**ids) for ids in ids_by_size]
    requests = [partial(fetch, site + path) for path in paths]
    cold = [seconds(request, 1) for request in requests]
    relabel(ids_by_size[-1]["document"])
    after_edit = seconds(requests[-1], 1)
    warm = [seconds(request, 9) for request in requests]

    cells = "".join(f"{1000 * elapsed:6.0f}" for elapsed in (cold[-1], after_edit, *warm))
    query_counts = [count_queries(path) for path in paths]
    print(f"{cells}  x{warm[-1] / warm[0]:<5.1f}{query_counts} {address}")


def main(scratch: Path) -> None:
    data = scratch / "data"
    run_rex(data, "import", save_synthetic_pages(scratch / "pages", 40))
    open_here(data)
    from benchmarks.filling import fill

    ids_by_size = [fill(count) for count in COUNTS]
    with serving(data) as site:
        print(f"ms on the largest: at first, after an edit; ms on {COUNTS}; growth; queries")
        for address in ADDRESSES:
            time_address(site, address, ids_by_size)
    for verb in ("export", "hands", "identify"):
        medium, large = (run_rex(data, verb, f"Synthetic {count}") for count in COUNTS[1:])
        print(f"rex {verb}: {medium}; {large}; x{large.seconds / medium.seconds:.1f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
