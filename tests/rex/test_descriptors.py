import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

import rex
from rex.synthetic import draw_page
from tests.pages import page


@pytest.mark.parametrize("name", rex.DESCRIPTORS)
def test_the_pictures_of_the_extremes_measure_low_and_high(name):
    styles = rex.DESCRIPTORS[name].examples
    low, high = (rex.describe(np.array(draw_page(own)), dpi=300).values[name] for own in styles)
    assert high.value - low.value > 4 * (high.uncertainty + low.uncertainty)
    assert len(rex.DESCRIPTORS[name].words) == len(rex.DESCRIPTORS[name].bounds) + 1


@pytest.mark.parametrize("shear", [-0.35, 0.2, 0.4])
def test_slant_follows_a_known_shear(shear):
    image = ImageOps.expand(page(columns=50, lines=6, size=28), (320, 0), 255)
    matrix = (1, shear, -shear * image.height / 2, 0, 1, 0)
    sheared = image.transform(image.size, Image.AFFINE, matrix, Image.BICUBIC, fillcolor=255)
    before, after = (rex.describe(np.array(own))["slant"] for own in (image, sheared))
    expected = np.degrees(np.arctan(np.tan(np.radians(before)) + shear))
    assert after == pytest.approx(expected, abs=1)


def test_the_uncertainty_matches_the_spread_between_pages_of_one_hand():
    pages = [np.array(page(seed, columns=40, lines=5, wobble=10)) for seed in range(1, 13)]
    slants = [rex.describe(own).values["slant"] for own in pages]
    spread = np.std([own.value for own in slants], ddof=1)
    assert 0.5 < np.mean([own.uncertainty for own in slants]) / spread < 2


def test_one_line_has_no_line_spacing_and_says_why():
    found = rex.describe(np.array(page(lines=1))).as_json()
    assert found["line_spacing"] is None
    assert "no line has another" in found["unmeasured"]["line_spacing"]
    assert found["slant"] is not None


def test_the_library_loads_no_django(tmp_path):
    page().save(tmp_path / "a.png")
    program = "import rex, sys; rex.describe(sys.argv[1]); print('django' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path / "a.png"], text=True)
    assert output.strip() == "False"
