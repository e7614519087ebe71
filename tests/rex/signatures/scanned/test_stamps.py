import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

import rex
from tests.signatures import signature


def stamped(pen, stamp, is_round):
    image = ImageOps.colorize(Image.fromarray(signature("scan", 1, 7).image), pen, "#f4efe2")
    mark = Image.new("RGB", image.size, "white")
    draw = ImageDraw.Draw(mark)
    draw_border = draw.ellipse if is_round else draw.rectangle
    draw_border([330, 15, 600, 190], None, stamp, 4)
    draw.multiline_text((385, 55), "NOTARY\nPUBLIC 12", stamp, font_size=34)
    return ImageChops.multiply(image, mark)


@pytest.mark.parametrize("is_round", [True, False])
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
def test_a_stamp_of_another_colour_is_taken_off(pen, stamp, is_round, tmp_path):
    stamped(pen, stamp, is_round).save(tmp_path / "a.jpg", quality=92, subsampling=0)
    questioned = rex.read_signature(tmp_path / "a.jpg")
    actual = questioned.ink.mask() > 0
    expected = signature("scan", 1, 7).ink.mask() > 0
    assert (actual & expected).sum() / (actual | expected).sum() > 0.85
    verifier = rex.Verifier([signature("scan", 1, attempt) for attempt in range(5)])
    assert verifier.verify(questioned).decision == "genuine"


def test_two_inks_of_which_neither_is_a_stamp_are_not_called_a_forgery(tmp_path):
    first, second = (signature("scan", writer, 7).image for writer in (1, 2))
    rows, columns = np.minimum(first.shape, second.shape)
    black = Image.fromarray(first[:rows, :columns]).convert("RGB")
    blue = ImageOps.colorize(Image.fromarray(second[:rows, :columns]), "#2838c0", "white")
    ImageChops.multiply(black, blue).save(tmp_path / "a.png")
    verifier = rex.Verifier([signature("scan", 1, attempt) for attempt in range(5)])
    verdict = verifier.verify(rex.read_signature(tmp_path / "a.png"))
    assert verdict.decision == "inconclusive"
    assert "two colours" in verdict.warnings[0]
