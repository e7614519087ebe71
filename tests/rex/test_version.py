"""What is stored about a page may change only when `PIPELINE` does.

`pinned_pipeline.json` holds what the current pipeline stores for a few synthetic pages. After
raising `PIPELINE`, record it again with `python -m tests.rex.test_version`. That command refuses
to replace the figures of a version with others of the same version.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import rex
from rex.synthetic import Style, draw_page, random_style
from rex.version import PIPELINE
from rex.writers.embedding.handprint import RECORD

PINNED = Path(__file__).with_name("pinned_pipeline.json")
RECORD_COMMAND = "python -m tests.rex.test_version"

# Processors round differently, which moves a few contour points to the next cell of the filters'
# grid. Each tolerance is relative to the Euclidean norm of its quantity. Those of the values, the
# uncertainties, the profiles and the vector are three to five times the largest difference between
# the AVX-512, AVX2 and SSE code of numpy, OpenBLAS, OpenCV and numba.
TOLERANCES = {
    "skew": 0,  # It is chosen from a grid of angles.
    "sample": 1e-5,
    "profile": 6e-3,
    "value": 1e-3,
    "uncertainty": 2e-2,
    "handprint's vector": 2e-2,
    "handprint's landmarks": 1e-4,
    "handprint's profile": 6e-3,
    "handprint's amount": 0,  # It is a count.
}
SLANT_TOLERANCE = 0.02  # degrees. Its error does not grow with the slant, so it is not relative.


def cursive():
    return draw_page(Style(slant=22, size=24, quirks=3), columns=45, lines=6, seed=1)


def angular_and_askew():
    style = replace(random_style(4), joined=False, angularity=0.7, slant=-12)
    image = draw_page(style, columns=40, lines=5, seed=2)
    return image.rotate(4, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def ruled_and_shaded():
    image = draw_page(Style(size=20, pen=0.2, waviness=0.25), columns=50, lines=7, seed=3)
    for y in range(82, image.height - 30, 80):
        ImageDraw.Draw(image).line([(0, y), (image.width, y + 5)], 110, 2)
    lighting = np.linspace(0.6, 1, image.width)
    blurred = np.array(image.filter(ImageFilter.BoxBlur(1)))
    return Image.fromarray((blurred * lighting).astype(np.uint8))


PAGES = {draw.__name__: draw for draw in (cursive, angular_and_askew, ruled_and_shaded)}


def stored_figures(image):
    """Measure a page, and give each stored quantity as a flat list of numbers."""
    grey = np.array(image)
    description = rex.describe(grey, dpi=300)
    figures = {
        "skew": [description.skew],
        "sample": list(description.sample),
        "profile": description.profile.round(7).tolist(),
    }
    for name, measured in description.values.items():
        figures[f"value of {name}"] = [measured.value]
        figures[f"uncertainty of {name}"] = [measured.uncertainty]
    [handprint] = np.frombuffer(rex.embed(grey).data, RECORD)
    for field in RECORD.names:
        figures[f"handprint's {field}"] = handprint[field].ravel().tolist()
    return figures


def is_within_tolerance(quantity, measured, pinned):
    if np.shape(measured) != np.shape(pinned):
        return False
    error = np.linalg.norm(np.array(measured, float) - pinned)
    if quantity == "value of slant":
        return error <= SLANT_TOLERANCE
    kind, _, _descriptor = quantity.partition(" of ")
    return error <= TOLERANCES[kind] * np.linalg.norm(pinned)


@pytest.mark.parametrize("page", PAGES)
def test_stored_values_change_only_with_the_pipeline(page):
    pins = json.loads(PINNED.read_text())
    assert pins["pipeline"] == PIPELINE, f"Record the new pipeline with `{RECORD_COMMAND}`."
    pinned = pins[page]
    measured = stored_figures(PAGES[page]())
    changed = [
        quantity
        for quantity in pinned | measured
        if quantity not in pinned.keys() & measured.keys()
        or not is_within_tolerance(quantity, measured[quantity], pinned[quantity])
    ]
    assert not changed, (
        f"What Rex stores has changed: {', '.join(changed)}. If you meant that, raise PIPELINE in "
        f"rex/version.py, so that documents are measured again, and run `{RECORD_COMMAND}`. If "
        "only the synthetic pages are drawn differently, delete the pinned file and run it."
    )


def record():
    if PINNED.exists() and json.loads(PINNED.read_text())["pipeline"] == PIPELINE:
        raise SystemExit(f"Pipeline {PIPELINE} is recorded already. Raise PIPELINE first.")
    pins = {"pipeline": PIPELINE} | {page: stored_figures(draw()) for page, draw in PAGES.items()}
    # With one line for each quantity, a diff shows which of them have moved.
    text = json.dumps(pins, separators=(",", ":")).replace(',"', ',\n"')
    PINNED.write_text(text + "\n")


if __name__ == "__main__":
    record()
