import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

import rex
from rex.descriptors import COMPARABLE_DESCRIPTORS
from rex.synthetic import draw_page
from tests.pages import page


@pytest.mark.parametrize("name", rex.DESCRIPTORS)
def test_the_pictures_of_the_extremes_measure_low_and_high(name):
    descriptor = rex.DESCRIPTORS[name]
    pictures = (np.array(draw_page(style)) for style in descriptor.examples)
    low, high = (rex.describe(picture, dpi=300).values[name] for picture in pictures)
    assert high.value - low.value > 4 * (high.uncertainty + low.uncertainty)
    assert len(descriptor.words) == len(descriptor.bounds) + 1


@pytest.mark.parametrize("shear", [-0.35, 0.2, 0.4])
def test_slant_follows_a_known_shear(shear):
    image = ImageOps.expand(page(columns=50, lines=6, size=28), (320, 0), 255)
    matrix = (1, shear, -shear * image.height / 2, 0, 1, 0)
    sheared = image.transform(image.size, Image.AFFINE, matrix, Image.BICUBIC, fillcolor=255)
    before = rex.describe(np.array(image))["slant"]
    after = rex.describe(np.array(sheared))["slant"]
    expected = np.degrees(np.arctan(np.tan(np.radians(before)) + shear))
    assert after == pytest.approx(expected, abs=1)


def test_the_uncertainty_matches_the_spread_between_pages_of_one_hand():
    pages = [np.array(page(seed, columns=40, lines=5, wobble=10)) for seed in range(1, 13)]
    slants = [rex.describe(grey).values["slant"] for grey in pages]
    spread = np.std([slant.value for slant in slants], ddof=1)
    assert 0.5 < np.mean([slant.uncertainty for slant in slants]) / spread < 2


def test_one_line_has_no_line_spacing_and_says_why():
    description = rex.describe(np.array(page(lines=1))).as_json()
    assert description["line_spacing"] is None
    assert "no line has another" in description["unmeasured"]["line_spacing"]
    assert description["slant"] is not None


def test_only_comparable_descriptors_survive_a_change_of_resolution():
    coarse = rex.describe(np.array(page(size=20)), dpi=200)
    fine = rex.describe(np.array(page(size=40)), dpi=400)
    steady = {name for name in rex.DESCRIPTORS if fine[name] == pytest.approx(coarse[name], 0.3)}
    assert steady == set(COMPARABLE_DESCRIPTORS)


def test_the_library_loads_no_django(tmp_path):
    page().save(tmp_path / "a.png")
    program = "import rex, sys; rex.describe(sys.argv[1]); print('django' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path / "a.png"], text=True)
    assert output.strip() == "False"
