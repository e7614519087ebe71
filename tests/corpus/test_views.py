"""Tests of the pages and pictures of collections and documents."""

import io

import numpy as np
from PIL import Image

from corpus.labels.editing import edit_labels
from corpus.pictures.sheet import sheet_of
from rex.ink.find import find_ink
from tests.pages import page, save_pages

MARKUP = "<script>alert(1)</script>"


def test_labels_stay_text_on_every_page(client, letters):
    document = letters.documents.get(file="a.png")
    edit_labels(document, MARKUP, {MARKUP: MARKUP})
    base = letters.get_absolute_url()
    for address in (base, f"{base}population/", f"{base}?by={MARKUP}", document.get_absolute_url()):
        text = client.get(address).text
        assert MARKUP not in text
        assert "&lt;script&gt;" in text


def test_browsing_takes_the_same_few_queries_for_any_collection(
    client, letters, imported, tmp_path, django_assert_num_queries
):
    names = [f"{number}.png" for number in range(40)]  # more than one page of cards
    larger = imported(save_pages(tmp_path / "larger", *names), "larger").collection
    for collection in (letters, larger):
        with django_assert_num_queries(8):
            assert "leans far left" in client.get(collection.get_absolute_url()).text


def test_the_ink_that_is_shown_is_the_ink_that_was_measured(letters):
    sheet = sheet_of(letters.documents.get(file="a.png"))
    first_tile = np.array(sheet.kinds().tile(level=10, column=0, row=0))  # at full size
    shown_dark = first_tile[..., 0] < 30
    measured = find_ink(np.array(page(1, slant=-20))).picture()[:512, :512] == 1
    assert np.array_equal(shown_dark, measured)


def test_tiles_and_the_original_are_served(client, letters, scans):
    base = letters.documents.get(file="a.png").get_absolute_url()
    tile = client.get(f"{base}page/9/0/0")
    assert Image.open(io.BytesIO(tile.content)).size == page().reduce(2).size
    revalidated = client.get(f"{base}page/9/0/0", headers={"If-None-Match": tile["ETag"]})
    assert revalidated.status_code == 304
    for missing_tile in ("page/9/1/0", "x/0/0/0"):
        assert client.get(base + missing_tile).status_code == 404
    assert b"".join(client.get(f"{base}original")) == (scans / "a.png").read_bytes()
