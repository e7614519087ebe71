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
from benchmarks.synthetic_signatures import recording
from rex.boxes import WHOLE_PAGE
from rex.description import index_page
from rex.ink.decode import read_page
from rex.signatures.pen.warping import warp
from rex.signatures.signature import Signature

KNOWN = 5  # signatures in a case
MAX_QUESTIONED = 100


def time_warping() -> None:
    """Time one alignment. The peers give the distance alone, and Rex gives the path too."""
    for length, channels in ((300, 12), (1200, 12), (600, 1)):
        pair = np.random.default_rng(0).normal(size=(2, length, channels))
        rex_seconds = seconds(partial(warp, *pair), 25)
        peer_seconds = min(
            seconds(partial(peer, *pair), 25) for peer in (dtw_ndim.distance_fast, dtw)
        )
        print(
            f"{length} x {channels}: {1000 * rex_seconds:.2f} ms, "
            f"x{peer_seconds / rex_seconds:.1f} the best peer"
        )


def time_case(scratch: Path) -> None:
    """Time verifying signatures and measuring pages, both on one core and from the files."""
    files = [scratch / f"{attempt}.png" for attempt in range(KNOWN + MAX_QUESTIONED)]
    for attempt, file in enumerate(files):
        Image.fromarray(Signature("", recording(1, attempt)).image).save(file)
    pages = list(save_synthetic_pages(scratch / "pages", 5).iterdir())

    def verify(count: int) -> None:
        verifier = rex.Verifier([rex.read_signature(file) for file in files[:KNOWN]])
        for file in files[KNOWN : KNOWN + count]:
            verifier.verify(rex.read_signature(file))

    measuring = seconds(lambda: [index_page(read_page(page), WHOLE_PAGE, None) for page in pages])
    for_1, for_10, for_100 = (seconds(partial(verify, count)) for count in (1, 10, MAX_QUESTIONED))
    print(f"one case: {1000 * for_1:.0f} ms, x{for_1 / measuring:.2f} measuring five pages")
    print(
        f"each further signature: {1000 * (for_10 - for_1) / 9:.1f} ms to 10, "
        f"{1000 * (for_100 - for_10) / 90:.1f} ms to 100"
    )


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        time_warping()
        time_case(Path(folder))
