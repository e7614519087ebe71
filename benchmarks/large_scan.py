"""Memory and time to import two scans of 200 megapixels, against decoding them."""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from benchmarks.running import run_rex, save_synthetic_pages, seconds
from rex.synthetic import Style, draw_page

SIZE = (12_300, 16_300)  # px
SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "jp2": {"tile_size": (8192, 8192), "quality_layers": [40], "irreversible": True},
    "pdf": {"resolution": 1200},
}


def decode(path: Path) -> None:
    Image.open(path).convert("L")


def time_import(scratch: Path, suffix: str, image: Image.Image) -> None:
    """Import two copies of an image in one format, and delete them."""
    folder = scratch / suffix
    folder.mkdir()
    path = folder / f"a.{suffix}"
    image.save(path, **SAVE_OPTIONS.get(suffix, {}))
    shutil.copy(path, folder / f"b.{suffix}")
    run = run_rex(scratch / "data", "import", folder)
    seconds_each = run.seconds / 2
    line = f"{suffix:7}{run.mebibytes:5.0f} MiB, {seconds_each:.1f} s each"
    if suffix != "pdf":  # Pillow cannot read a PDF.
        line += f", x{seconds_each / seconds(partial(decode, path), 1):.1f} decoding"
    print(line, flush=True)
    shutil.rmtree(folder)


def main(scratch: Path) -> None:
    Image.MAX_IMAGE_PIXELS = None
    # The first import compiles the kernels.
    run_rex(scratch / "data", "import", save_synthetic_pages(scratch / "warm", 4))
    grey = draw_page(Style(size=24), 90, 31).resize(SIZE, Image.Resampling.BILINEAR)
    colour = ImageOps.colorize(grey, "#302010", "#e8dcc0")
    for suffix in ("jpg", "png", "tif", "jp2", "pdf"):
        time_import(scratch, suffix, colour)
    time_import(scratch, "16.tif", Image.fromarray(np.asarray(grey).astype(np.uint16) * 257))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
