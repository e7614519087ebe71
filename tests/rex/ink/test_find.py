import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

import rex
from rex.ink.classification import Kind
from rex.ink.find import find_ink
from tests.pages import page

PROMPT = "The committee met on the second Monday and settled the matter of the street lamps"


def clean():
    return page(columns=45, lines=6, size=26)


def ruled(image):
    for y in range(104, image.height - 30, 104):
        ImageDraw.Draw(image).line([(0, y), (image.width, y + 4)], 90, 2)
    return image


def framed(image):
    ImageDraw.Draw(image).rectangle([25, 25, image.width - 25, image.height - 25], None, 0, 4)
    return image


def shaded(image):
    return Image.fromarray((np.array(image) * np.linspace(0.45, 1, image.width)).astype(np.uint8))


def stained(image):
    spots = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=image.size[::-1]), 40)
    brightness = 0.8 + 0.2 * spots / abs(spots).max()
    return Image.fromarray((np.array(image) * brightness).astype(np.uint8))


def showing_through(image):
    back = np.roll(np.array(ImageOps.mirror(page(5, columns=45, lines=6, size=26))), 50, axis=0)
    return Image.fromarray(np.minimum(np.array(image), 200 + back // 255 * 55))


def with_print(image):
    sheet = Image.new("L", (image.width, image.height + 200), 255)
    sheet.paste(image, (0, 200))
    for row, text in enumerate([PROMPT, PROMPT[::-1].lower(), PROMPT[20:]]):
        ImageDraw.Draw(sheet).text((70, 40 + 50 * row), text, 20, ImageFont.load_default(30))
    return sheet


CHANGES = {
    "ruled": ruled,
    "framed": framed,
    "shaded": shaded,
    "stained": stained,
    "showing through": showing_through,
    "with print": with_print,
    "faint pencil": lambda image: image.point(lambda grey: 195 + grey * 45 // 255),
    "on a black bed": lambda image: ImageOps.expand(image, 150, 12),
    "askew": lambda image: image.rotate(7, Image.Resampling.BICUBIC, True, fillcolor=255),
    "twice the size": lambda image: image.resize(np.multiply(image.size, 2).tolist()),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_scan_does_not_move_the_descriptors(change):
    before = rex.describe(np.array(clean()))
    after = rex.describe(np.array(CHANGES[change](clean())))
    assert after["slant"] == pytest.approx(before["slant"], abs=1.5)
    assert after["roundness"] == pytest.approx(before["roundness"], abs=1.5)
    assert after["density"] == pytest.approx(before["density"], rel=0.04)


@pytest.mark.parametrize("border", [10, 126, 900])
@pytest.mark.parametrize("negative", [False, True])
def test_a_few_faint_words_on_a_dark_bed_keep_their_polarity(border, negative):
    sheet = Image.new("L", (1700, 2200), 250)
    sheet.paste(page(lines=1, size=30).point(lambda grey: 170 + grey * 80 // 255), (200, 300))
    scan = ImageOps.expand(sheet, border, 15)
    description = rex.describe(np.array(ImageOps.invert(scan) if negative else scan))
    assert description["size_px"] == pytest.approx(
        rex.describe(np.array(sheet))["size_px"], rel=0.03
    )


def test_print_is_shown_as_print_and_writing_as_writing():
    picture = find_ink(np.array(with_print(clean()))).picture()
    above, below = picture[:200], picture[200:]
    assert (above[above > 0] == Kind.WRITING).mean() < 0.02
    assert (below[below > 0] == Kind.WRITING).mean() > 0.97


@pytest.mark.parametrize("degrees", [-12, -3, 0, 5])
def test_skew_is_found(degrees):
    turned = clean().rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=255)
    assert rex.describe(np.array(turned)).skew == pytest.approx(degrees, abs=0.3)


@pytest.mark.parametrize(
    "image",
    [
        Image.new("L", (800, 600), 245),
        Image.new("L", (1, 1)),
        ruled(Image.new("L", (1200, 700), 250)),
        with_print(Image.new("L", (1300, 300), 255)),
        Image.fromarray(np.random.default_rng(0).normal(200, 6, (600, 800)).astype(np.uint8)),
    ],
    ids=["blank", "one pixel", "ruling alone", "print alone", "grain"],
)
def test_a_page_without_handwriting_is_refused(image):
    with pytest.raises(rex.NoHandwritingError):
        rex.describe(np.array(image))


@settings(max_examples=150)
@given(st.integers(1, 400), st.integers(1, 400), st.floats(0, 6), st.floats(-1.5, 1.5))
def test_any_texture_is_measured_or_refused(height, width, blur, level):
    noise = ndimage.gaussian_filter(np.random.default_rng(width).normal(size=(height, width)), blur)
    try:
        description = rex.describe(np.where(noise > level * noise.std(), 240, 20).astype(np.uint8))
    except rex.NoHandwritingError:
        return
    assert description.profile.sum() == pytest.approx(1)
    assert all(
        measured.reason or np.isfinite(measured.value) for measured in description.values.values()
    )
