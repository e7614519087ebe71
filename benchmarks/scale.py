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


def queries(address: str) -> int:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    get = partial(Client(headers={"Host": "localhost"} | AUTHORIZATION).get, address, follow=True)
    get()
    with CaptureQueriesContext(connection) as made:
        get()
    return len(made)


def relabel(place: dict[str, int]) -> None:
    from corpus.labels.editing import edit_labels
    from corpus.models import Document

    edit_labels(Document.objects.get(pk=place["document"]), None, {"date": "1500"})


def main(scratch: Path) -> None:
    run_rex(data := scratch / "data", "import", save_synthetic_pages(scratch / "pages", 40))
    open_here(data)
    from benchmarks.filling import fill

    places = [*map(fill, COUNTS)]
    with serving(data) as site:
        print(f"ms on the largest: at first, after an edit; ms on {COUNTS}; growth; queries")
        for address in ADDRESSES:
            paths = [address.format(**place) for place in places]
            calls = [partial(fetch, site + own) for own in paths]
            first = [seconds(own, 1) for own in calls][-1]
            relabel(places[-1])
            edited, usual = seconds(calls[-1], 1), [seconds(own, 9) for own in calls]
            times = "".join(f"{1000 * own:6.0f}" for own in (first, edited, *usual))
            print(f"{times}  x{usual[-1] / usual[0]:<5.1f}{[*map(queries, paths)]} {address}")
    for verb in ("export", "hands", "identify"):
        some, most = (run_rex(data, verb, f"Synthetic {count}") for count in COUNTS[1:])
        print(f"rex {verb}: {some}; {most}; x{most.seconds / some.seconds:.1f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
