"""Each page and API call on 400 and on 4,000 documents, against serving a small static file."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.running import fetch, run_rex, save_synthetic_pages, seconds, serving

COUNTS = (400, 4000)
ADDRESSES = (
    "/collections/{collection}/?by=density&min.slant=0",
    "/documents/{document}/",
    "/documents/{document}/contour",
    "/api/collections/{collection}/documents/?by=slant",
    "/api/collections/{collection}/population/",
    "/api/collections/{collection}/export/csv/",
    "/api/collections/{collection}/export/xlsx/",
)


def main(scratch: Path) -> None:
    for count in COUNTS:
        run_rex(scratch / "data", "import", save_synthetic_pages(scratch / str(count), count))
    with serving(scratch / "data") as site:
        static = seconds(partial(fetch, f"{site}/static/icon.svg"), 50)
        print(f"a static file: {1000 * static:.1f} ms\nfirst, then usual ms; x static; growth")
        for address in ADDRESSES:
            places = ({"collection": 1, "document": 1}, {"collection": 2, "document": 401})
            calls = [partial(fetch, site + address.format(**place)) for place in places]
            first = [1000 * seconds(call, 1) for call in calls]
            few, many = (seconds(call) for call in calls)
            print(
                f"{first[0]:5.0f}{first[1]:5.0f} {1000 * few:5.0f}{1000 * many:5.0f}"
                f"  x{few / static:<5.0f}x{many / few:<5.1f}{address}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
