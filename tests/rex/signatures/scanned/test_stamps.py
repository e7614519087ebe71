import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

import rex
from tests.signatures import signature


def stamped(pen, stamp, round_one):
    image = ImageOps.colorize(Image.fromarray(signature("scan", 1, 7).image), pen, "#f4efe2")
    draw = ImageDraw.Draw(mark := Image.new("RGB", image.size, "white"))
    (draw.ellipse if round_one else draw.rectangle)([330, 15, 600, 190], None, stamp, 4)
    draw.multiline_text((385, 55), "NOTARY\nPUBLIC 12", stamp, font_size=34)
    return ImageChops.multiply(image, mark)


@pytest.mark.parametrize("round_one", [True, False])
@pytest.mark.parametrize(
    ("pen", "stamp"),
    [
        ("#202020", "#3548b0"),
        ("#202020", "#d04040"),
        ("#202020", "#8050b0"),
        ("#2838a0", "#404040"),
        ("#2838a0", "#309060"),
    ],
)
def test_a_stamp_of_another_colour_is_taken_off(pen, stamp, round_one, tmp_path):
    stamped(pen, stamp, round_one).save(tmp_path / "a.jpg", quality=92, subsampling=0)
    found, clean = rex.read_signature(tmp_path / "a.jpg"), signature("scan", 1, 7)
    used, true = found.ink.mask() > 0, clean.ink.mask() > 0
    assert (used & true).sum() / (used | true).sum() > 0.85
    known = rex.Verifier([signature("scan", 1, own) for own in range(5)])
    assert known.verify(found).decision == "genuine"


def test_two_inks_of_which_neither_is_a_stamp_are_not_called_a_forgery(tmp_path):
    one, other = (np.array(signature("scan", own, 7).image) for own in (1, 2))
    rows, columns = np.minimum(one.shape, other.shape)
    black = Image.fromarray(one[:rows, :columns]).convert("RGB")
    blue = ImageOps.colorize(Image.fromarray(other[:rows, :columns]), "#2838c0", "white")
    ImageChops.multiply(black, blue).save(tmp_path / "a.png")
    known = rex.Verifier([signature("scan", 1, own) for own in range(5)])
    verdict = known.verify(rex.read_signature(tmp_path / "a.png"))
    assert (verdict.decision, "two colours" in verdict.warnings[0]) == ("inconclusive", True)
