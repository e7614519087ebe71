import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

import rex
from rex.signatures.scanned.decision_tree import grow, margins
from tests.pages import page
from tests.signatures import signature

CLEAN = ImageOps.expand(Image.fromarray(signature("scan", 1, 0).image), 70, 255).convert("RGB")
W, H = CLEAN.size
FONT = ImageFont.load_default(22)
CLUTTER = {
    "signing line": lambda draw: draw.line([(10, H * 0.6), (W - 10, H * 0.6 + 3)], "black", 2),
    "box": lambda draw: draw.rectangle([20, 20, W - 20, H - 20], None, "black", 3),
    "stamp": lambda draw: draw.ellipse([W / 2, 30, W / 2 + 220, 250], None, (215, 60, 70), 8),
    "caption": lambda draw: draw.text(
        (60, H - 55), "Signature of the testator, in the presence of the witnesses", "black", FONT
    ),
    "short caption": lambda draw: draw.text((60, H - 55), "Customer name", "black", FONT),
}


def used(image, tmp_path):
    image.save(tmp_path / "a.png")
    return rex.read_signature(tmp_path / "a.png").ink.mask() > 0


@pytest.mark.parametrize("clutter", CLUTTER)
def test_what_is_not_the_signature_is_left_out(clutter, tmp_path):
    cluttered = CLEAN.copy()
    CLUTTER[clutter](ImageDraw.Draw(cluttered))
    toned = Image.fromarray((np.array(cluttered) * (0.93, 0.88, 0.75)).astype(np.uint8))
    clean, found = used(CLEAN, tmp_path), used(toned, tmp_path)
    assert (clean ^ found).sum() < 0.08 * clean.sum()


def test_a_signature_in_red_is_no_stamp(tmp_path):
    red = ImageOps.colorize(CLEAN.convert("L"), (200, 30, 30), "white")
    assert used(red, tmp_path).sum() == pytest.approx(used(CLEAN, tmp_path).sum(), rel=0.1)


def test_a_blank_a_dot_and_a_page_of_text_are_refused(tmp_path):
    dot = Image.new("L", (400, 200), 255)
    ImageDraw.Draw(dot).ellipse([190, 90, 200, 100], 0)
    for image, cause in (
        (Image.new("L", (400, 200), 240), "blank"),
        (dot, "too little"),
        (page(columns=50, lines=8), "page of text"),
    ):
        with pytest.raises(rex.NoHandwritingError, match=rf"a\.png: .*{cause}"):
            used(image, tmp_path)


def test_an_alternating_tree_learns_what_no_single_threshold_can():
    rows = np.random.default_rng(0).random((2000, 3))
    truth = (rows[:, 0] > 1 / 3) ^ (rows[:, 1] > 2 / 3)
    tree = grow(rows[:1000], truth[:1000], np.full(1000, 1e-3), 6)
    assert ((margins(tree, rows[1000:]) > 0) == truth[1000:]).mean() > 0.93
