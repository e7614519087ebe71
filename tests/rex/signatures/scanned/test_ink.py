import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

import rex
from tests.pages import page
from tests.signatures import signature

CLEAN = ImageOps.expand(Image.fromarray(signature("scan", 1, 0).image), 70, 255).convert("RGB")
WIDTH, HEIGHT = CLEAN.size
FONT = ImageFont.load_default(22)
CLUTTER = {
    "signing line": lambda draw: draw.line(
        [(10, HEIGHT * 0.6), (WIDTH - 10, HEIGHT * 0.6 + 3)], "black", 2
    ),
    "box": lambda draw: draw.rectangle([20, 20, WIDTH - 20, HEIGHT - 20], None, "black", 3),
    "stamp": lambda draw: draw.ellipse(
        [WIDTH / 2, 30, WIDTH / 2 + 220, 250], None, (215, 60, 70), 8
    ),
    "caption": lambda draw: draw.text(
        (60, HEIGHT - 55),
        "Signature of the testator, in the presence of the witnesses",
        "black",
        FONT,
    ),
    "short caption": lambda draw: draw.text((60, HEIGHT - 55), "Customer name", "black", FONT),
}


def ink_mask(image, tmp_path):
    image.save(tmp_path / "a.png")
    return rex.read_signature(tmp_path / "a.png").ink.mask() > 0


@pytest.mark.parametrize("clutter", CLUTTER)
def test_what_is_not_the_signature_is_left_out(clutter, tmp_path):
    cluttered = CLEAN.copy()
    CLUTTER[clutter](ImageDraw.Draw(cluttered))
    toned = Image.fromarray((np.array(cluttered) * (0.93, 0.88, 0.75)).astype(np.uint8))
    expected = ink_mask(CLEAN, tmp_path)
    actual = ink_mask(toned, tmp_path)
    assert (expected ^ actual).sum() < 0.08 * expected.sum()


def test_a_signature_in_red_is_no_stamp(tmp_path):
    red = ImageOps.colorize(CLEAN.convert("L"), (200, 30, 30), "white")
    assert ink_mask(red, tmp_path).sum() == pytest.approx(ink_mask(CLEAN, tmp_path).sum(), rel=0.1)


def test_a_blank_a_dot_and_a_page_of_text_are_refink_mask(tmp_path):
    dot = Image.new("L", (400, 200), 255)
    ImageDraw.Draw(dot).ellipse([190, 90, 200, 100], 0)
    for image, cause in (
        (Image.new("L", (400, 200), 240), "blank"),
        (dot, "too little"),
        (page(columns=50, lines=8), "page of text"),
    ):
        with pytest.raises(rex.NoHandwritingError, match=rf"a\.png: .*{cause}"):
            ink_mask(image, tmp_path)
