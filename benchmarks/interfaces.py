"""Every feature as a page, an API call, a command and a library call, on a small and a large input.

Pages and calls are set against serving a static file, and commands against starting Rex.
"""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.running import fetch, open_here, run_rex, save_synthetic_pages, seconds, serving

COUNTS = (1000, 10_000)
PAGES = (
    *("?by=density&min.slant=0", "population/", "similar/?document={document}", "hands/"),
    *("hands/?view=map", "hands/?view=misfits", "identify/", "changes/?q=box7/", "compare/"),
    *("table/?document={document}", "manage/"),
)
CALLS = (
    *("documents/?by=slant", "population/", "similar/?document={document}", "hands/", "misfits/"),
    *("compared/", "manifest.json?q=box7/", "export/csv/", "export/xlsx/"),
)
OF_A_DOCUMENT = ("", "contour", "sample.jpg", "prepare/", "lines/", "plate/?box=0.1,0.1,0.15,0.2")
ADDRESSES = (
    "/",
    *(f"/collections/{{collection}}/{own}" for own in PAGES),
    *(f"/api/collections/{{collection}}/{own}" for own in CALLS),
    *(f"/documents/{{document}}/{own}" for own in OF_A_DOCUMENT),
)
VERBS = ("export", "similar", "hands", "hands --misfits", "identify", "evaluate")


def row(name: str, times: list[float], base: float) -> None:
    cells = "".join(f"{1000 * own:8.0f}" for own in times)
    print(f"{cells}  x{times[-2] / base:<6.0f}x{times[-1] / times[-2]:<5.1f}{name}", flush=True)


def library(page: Path) -> None:
    import rex
    from rex.ink.decode import read_page

    decoding = seconds(partial(read_page, page))
    for call in (rex.describe, rex.embed, rex.read_writing):
        print(f"rex.{call.__name__}: x{seconds(partial(call, page)) / decoding:.1f} decoding")


def main(scratch: Path) -> None:
    run_rex(data := scratch / "data", "import", pages := save_synthetic_pages(scratch / "few", 40))
    open_here(data)
    from benchmarks.filling import fill

    places, start = [*map(fill, COUNTS)], run_rex(data, "export", "few").seconds
    print(f"ms on {COUNTS} documents; x starting Rex; growth")
    for verb in VERBS:
        times = [run_rex(data, *verb.split(), f"Synthetic {own}").seconds for own in COUNTS]
        row(f"rex {verb}", times, start)
    with serving(data) as site:
        static = seconds(partial(fetch, f"{site}/static/icon.svg"), 50)
        print(f"ms on {COUNTS} documents, at first and then; x a static file; growth")
        for address in ADDRESSES:
            calls = [partial(fetch, site + address.format(**place)) for place in places]
            row(address, [seconds(own, repeats) for repeats in (1, 3) for own in calls], static)
    library(pages / "0.jpg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
