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

SIZE = (12_300, 16_300)
OPTIONS: dict[str, dict[str, Any]] = {
    "jp2": {"tile_size": (8192, 8192), "quality_layers": [40], "irreversible": True},
    "pdf": {"resolution": 1200},
}


def decode(path: Path) -> None:
    Image.open(path).convert("L")


def main(scratch: Path) -> None:
    Image.MAX_IMAGE_PIXELS = None
    run_rex(scratch / "data", "import", save_synthetic_pages(scratch / "warm", 4))
    grey = draw_page(Style(size=24), 90, 31).resize(SIZE, Image.Resampling.BILINEAR)
    colour = ImageOps.colorize(grey, "#302010", "#e8dcc0")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    scans = dict.fromkeys(["jpg", "png", "tif", "jp2", "pdf"], colour) | {"16.tif": deep}
    for suffix, image in scans.items():
        (folder := scratch / suffix).mkdir()
        image.save(path := folder / f"a.{suffix}", **OPTIONS.get(suffix, {}))
        shutil.copy(path, folder / f"b.{suffix}")
        run = run_rex(scratch / "data", "import", folder)
        ratio = ""
        if suffix != "pdf":
            ratio = f", x{run.seconds / 2 / seconds(partial(decode, path), 1):.1f} decoding"
        print(
            f"{suffix:7}{run.mebibytes:5.0f} MiB, {run.seconds / 2:.1f} s each{ratio}", flush=True
        )
        shutil.rmtree(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
