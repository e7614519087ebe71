import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

import rex
from rex.ink import decode
from rex.ink.decode import count_pages, read_page
from tests.pages import page


def save_turned(image, path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.rotate(90, expand=True).save(path, exif=exif, quality=92)


def save_transparent(image, path):
    ink = Image.new("RGBA", image.size)
    ink.putalpha(ImageOps.invert(image))
    ink.save(path)


def deep_saver(factor, dtype=np.uint16):
    return lambda image, path: Image.fromarray(np.asarray(image).astype(dtype) * factor).save(path)


def save_as_fax(image, path):
    squat = image.resize((image.width, image.height // 2)).convert("1", dither=Image.Dither.NONE)
    squat.save(path, compression="group4", dpi=(200, 100))


SAVERS = {
    "16-bit.tif": deep_saver(257),
    "12-bit.tif": deep_saver(16),
    "16-bit.png": deep_saver(257),
    "float.tif": deep_saver(1 / 255, np.float32),
    "phone.jpg": save_turned,
    "turned.tif": lambda image, path: image.rotate(90, expand=True).save(path, tiffinfo={274: 6}),
    "transparent.png": save_transparent,
    "fax.tif": save_as_fax,
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path, quality=92),
    "archive.jp2": lambda image, path: image.convert("RGB").save(path),
    "copier.pdf": lambda image, path: image.save(path, resolution=300, quality=92),
    "web.webp": lambda image, path: image.save(path, quality=92),
    "old.bmp": lambda image, path: image.save(path),
    "old.gif": lambda image, path: image.save(path),
    "misnamed.jpg": lambda image, path: image.save(path, "PNG"),
    "negative.png": lambda image, path: ImageOps.invert(image).save(path),
    "blue.png": lambda image, path: ImageOps.colorize(image, "#3050b0", "#e8d8a0").save(path),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_page_reads_alike_however_it_was_saved(name, tmp_path):
    image = page(slant=20, size=36)
    SAVERS[name](image, tmp_path / name)
    clean = rex.describe(np.array(image))
    saved = rex.describe(tmp_path / name)
    assert saved["slant"] == pytest.approx(clean["slant"], abs=1)
    assert np.abs(saved.profile - clean.profile).sum() / 2 < 0.08


@pytest.mark.parametrize("name", ["book.tif", "book.pdf"])
def test_pages_come_in_order(name, tmp_path):
    page(slant=-20).save(tmp_path / name, save_all=True, append_images=[page(slant=25)])
    left, right = rex.describe_pages(tmp_path / name)
    assert left["slant"] < -10 < 15 < right["slant"]
    for number in (0, 3):
        with pytest.raises(rex.UnreadableError, match=f"no page {number}"):
            read_page(tmp_path / name, number)


def test_the_frames_of_an_animation_are_not_pages(tmp_path):
    page().save(tmp_path / "a.gif", save_all=True, append_images=[page(2)])
    assert count_pages(tmp_path / "a.gif") == 1


@pytest.mark.parametrize(("dpi", "known"), [(300, True), (72, False), (96, False)])
def test_size_in_millimetres_needs_a_real_resolution(dpi, known, tmp_path):
    page(size=24).save(tmp_path / "a.png", dpi=(dpi, dpi))
    size = rex.describe(tmp_path / "a.png").values["size"]
    assert size.value == (pytest.approx(24 / 300 * 25.4, rel=0.15) if known else None)
    assert ("resolution" in size.reason) != known


@pytest.mark.parametrize("name", ["a.png", "a.jp2"])
def test_a_large_scan_is_reduced_and_keeps_its_true_size(name, tmp_path, monkeypatch):
    path = tmp_path / name
    page(size=61).crop((0, 0, 2195, 1155)).save(path)
    whole = rex.describe(path, dpi=600)
    monkeypatch.setattr(decode, "WORKING_PIXELS", 1_000_000)
    assert read_page(path).reduction == 2
    for descriptor in ("size", "size_px", "density"):
        assert rex.describe(path, dpi=600)[descriptor] == pytest.approx(whole[descriptor], rel=0.03)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html>404</html>", "not a readable"), (b"%PDF-1.4 no more", "damaged")],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, tmp_path):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(rex.UnreadableError, match=cause):
        rex.describe(tmp_path / "a.png")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.webp", "a.bmp", "a.jp2"])
def test_half_a_file_is_not_measured(name, tmp_path):
    path = tmp_path / name
    page().save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(rex.UnreadableError):
        rex.describe(path)


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    path = tmp_path / "map.png"
    Image.new("1", (21_000, 21_000)).save(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(rex.UnreadableError, match="441 megapixels"):
        rex.describe(path)
