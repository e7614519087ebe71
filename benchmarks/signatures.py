"""Warping against dtaidistance and tslearn, and a scanned case against importing five pages."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from dtaidistance import dtw_ndim
from PIL import Image
from threadpoolctl import threadpool_limits
from tslearn.metrics import dtw

import rex
from benchmarks.running import save_synthetic_pages, seconds
from rex.boxes import WHOLE_PAGE
from rex.description import index_page
from rex.ink.decode import read_page
from rex.signatures.pen.warping import warp
from rex.signatures.signature import Signature
from rex.signatures.synthetic import recording


def warping() -> None:
    """The peers give the distance alone, and Rex the path too."""
    for length, channels in ((300, 12), (1200, 12), (600, 1)):
        one, other = np.random.default_rng(0).normal(size=(2, length, channels))
        own, *peers = (
            seconds(partial(method, one, other), 25)
            for method in (warp, dtw_ndim.distance_fast, dtw)
        )
        print(f"{length} x {channels}: {1000 * own:.2f} ms, x{min(peers) / own:.1f} the best peer")


def case(scratch: Path) -> None:
    """Both on one core, from the files."""
    files = [scratch / f"{attempt}.png" for attempt in range(105)]
    for attempt, file in enumerate(files):
        Image.fromarray(Signature("", recording(1, attempt)).image).save(file)
    pages = list(save_synthetic_pages(scratch / "pages", 5).iterdir())

    def verify(count: int) -> None:
        verifier = rex.Verifier([rex.read_signature(file) for file in files[:5]])
        for file in files[5 : 5 + count]:
            verifier.verify(rex.read_signature(file))

    importing = seconds(lambda: [index_page(read_page(page), WHOLE_PAGE, None) for page in pages])
    one, ten, hundred = (seconds(partial(verify, count)) for count in (1, 10, 100))
    print(f"one case: {1000 * one:.0f} ms, x{one / importing:.2f} measuring five pages")
    print(
        f"each further signature: {1000 * (ten - one) / 9:.1f} ms to 10, "
        f"{1000 * (hundred - ten) / 90:.1f} ms to 100"
    )


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        warping()
        case(Path(folder))
