"""Every feature as a page, an API call, a command and a library call, on a small and a large input.

Pages and calls are set against serving a static file, and commands against starting Rex.
"""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.running import fetch, open_here, run_rex, save_synthetic_pages, seconds, serving

COUNTS = (1000, 10_000)
COLLECTION_PAGES = (
    "?by=density&min.slant=0",
    "population/",
    "similar/?document={document}",
    "hands/",
    "hands/?view=map",
    "hands/?view=misfits",
    "identify/",
    "changes/?q=box7/",
    "compare/",
    "table/?document={document}",
    "manage/",
)
COLLECTION_CALLS = (
    "documents/?by=slant",
    "population/",
    "similar/?document={document}",
    "hands/",
    "misfits/",
    "compared/",
    "manifest.json?q=box7/",
    "export/csv/",
    "export/xlsx/",
)
DOCUMENT_PAGES = ("", "contour", "sample.jpg", "prepare/", "lines/", "plate/?box=0.1,0.1,0.15,0.2")
ADDRESSES = (
    "/",
    *("/collections/{collection}/" + page for page in COLLECTION_PAGES),
    *("/api/collections/{collection}/" + call for call in COLLECTION_CALLS),
    *("/documents/{document}/" + page for page in DOCUMENT_PAGES),
)
VERBS = ("export", "similar", "hands", "hands --misfits", "identify", "evaluate")


def print_row(name: str, times: list[float], baseline: float) -> None:
    """The last two `times`, in seconds, are those on the small and on the large collection."""
    *_, small, large = times
    cells = "".join(f"{1000 * elapsed:8.0f}" for elapsed in times)
    print(f"{cells}  x{small / baseline:<6.0f}x{large / small:<5.1f}{name}", flush=True)


def time_library(page: Path) -> None:
    import rex
    from rex.ink.decode import read_page

    decoding = seconds(partial(read_page, page))
    for call in (rex.describe, rex.embed, rex.read_writing):
        print(f"rex.{call.__name__}: x{seconds(partial(call, page)) / decoding:.1f} decoding")


def main(scratch: Path) -> None:
    data = scratch / "data"
    pages = save_synthetic_pages(scratch / "few", 40)
    run_rex(data, "import", pages)
    open_here(data)
    from benchmarks.filling import fill

    ids_by_size = [fill(count) for count in COUNTS]
    startup = run_rex(data, "export", "few").seconds
    print(f"ms on {COUNTS} documents; x starting Rex; growth")
    for verb in VERBS:
        times = [run_rex(data, *verb.split(), f"Synthetic {count}").seconds for count in COUNTS]
        print_row(f"rex {verb}", times, startup)
    with serving(data) as site:
        static = seconds(partial(fetch, f"{site}/static/icon.svg"), 50)
        print(f"ms on {COUNTS} documents, at first and then; x a static file; growth")
        for address in ADDRESSES:
            requests = [partial(fetch, site + address.format(**ids)) for ids in ids_by_size]
            cold = [seconds(request, 1) for request in requests]
            warm = [seconds(request, 3) for request in requests]
            print_row(address, cold + warm, static)
    time_library(pages / "0.jpg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
