import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import rex
from corpus.importing.layouts import find_layouts
from corpus.importing.sources import Source
from rex.layouts import read_layout
from tests.needs import real
from tests.pages import page
from tests.values import CASES, sharing_fixtures

ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Tags>
<OtherTag ID="a" LABEL="MainZone"/><OtherTag ID="b" LABEL="MarginTextZone"/></Tags>
<Layout><Page WIDTH="{width}" HEIGHT="{height}">
<TextBlock TAGREFS="a">
<TextLine HPOS="0" VPOS="0" WIDTH="{width}" HEIGHT="{third}">
<String CONTENT="Maiſon"/></TextLine></TextBlock>
<TextBlock TAGREFS="b">
<TextLine HPOS="0" VPOS="{lower}" WIDTH="{width}" HEIGHT="{third}"/></TextBlock>
</Page></Layout></alto>"""


def save_scan_with_layout(scans, width_scale=3):
    """The main text leans right, and a note leans left. The layout is of a larger scan."""
    main_text = page(slant=25)
    scan = Image.new("L", (main_text.width, 3 * main_text.height), 255)
    scan.paste(main_text)
    scan.paste(page(slant=-20), (0, 2 * main_text.height))
    scan.save(scans / "a.png")
    width = width_scale * scan.width
    third = 3 * main_text.height  # of the layout's height
    (scans / "alto").mkdir(exist_ok=True)
    (scans / "alto/a.xml").write_text(
        ALTO.format(width=width, height=3 * third, third=third, lower=2 * third), "utf-8"
    )


def measured_slant(task):
    return task.collection.documents.get().values["slant"][0]


def test_only_the_main_text_is_measured_and_its_words_are_found(imported, scans, client):
    save_scan_with_layout(scans)
    task = imported(scans)
    assert measured_slant(task) == pytest.approx(25, abs=3)
    search = f"/api/collections/{task.collection_id}/documents/?q="
    counts = [client.get(search + word).json()["count"] for word in ("maison", "jardin")]
    assert counts == [1, 0]
    assert measured_slant(imported(scans, zones=["margintextzone"])) == pytest.approx(-20, abs=5)


def test_a_layout_of_other_proportions_is_named_and_not_used(imported, scans):
    save_scan_with_layout(scans, width_scale=4)
    task = imported(scans)
    assert "layout file of a.png: it is of another page" in task.unmatched[0]
    assert not task.collection.documents.get().preparation


def test_alto_and_page_of_one_scan_agree():
    alto = read_layout(real("formats/layout/alto/0013.xml"))
    page_xml = read_layout(real("formats/layout/page/0013.xml"))
    assert (alto.lines, alto.transcription) == (page_xml.lines, page_xml.transcription)
    assert (len(alto.lines), alto.zones_among([])) == (56, ("MainZone",))


@given(st.integers(0, len(ALTO)), st.text('<>"/0-.,e NaN', max_size=6), st.integers(0, 9))
def test_a_damaged_layout_is_read_or_refused(tmp_path_factory, position, typed, deleted):
    text = ALTO.format(width=900, height=900, third=300, lower=600)
    path = tmp_path_factory.getbasetemp() / "layout.xml"
    path.write_text(text[:position] + typed + text[position + deleted :], "utf-8")
    try:
        lines = read_layout(path).lines
    except rex.UnreadableError:
        lines = ()
    for _, polygon in lines:
        assert all(0 <= x <= 1 and 0 <= y <= 1 for x, y in polygon)


@sharing_fixtures
@given(
    st.text("é1. _", max_size=5).map("f{}r".format),
    st.sampled_from(["{}.xml", "alto/{}.xml", "page/{}.jpg.xml", "{}_alto.xml", "{}.page.xml"]),
    CASES,
)
def test_any_scan_finds_its_own_layout_as_exports_name_it(tmp_path, stem, pattern, case):
    path = tmp_path / "a.xml"
    path.write_text(ALTO, "utf-8")
    scans = [Source(f"{box}/images/{stem}.jpg", tmp_path) for box in ("box1", "box2")]
    layout = Source(case(f"box1/{pattern.format(stem)}"), path)
    assert find_layouts(scans, [layout]) == {scans[0].name: path}
