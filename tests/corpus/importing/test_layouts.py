import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import rex
from corpus.importing.layouts import layouts_of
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


def save(scans, scale=3):
    """The main text leans right, and a note leans left. The layout is of a larger scan."""
    upper, lower = page(slant=25), page(slant=-20)
    both = Image.new("L", (upper.width, 3 * upper.height), 255)
    both.paste(upper), both.paste(lower, (0, 2 * upper.height))
    both.save(scans / "a.png")
    width, third = scale * both.width, 3 * upper.height
    (scans / "alto").mkdir(exist_ok=True)
    (scans / "alto/a.xml").write_text(
        ALTO.format(width=width, height=3 * third, third=third, lower=2 * third), "utf-8"
    )


def slant(task):
    return task.collection.documents.get().values["slant"][0]


def test_only_the_main_text_is_measured_and_its_words_are_found(imported, scans, client):
    save(scans)
    task = imported(scans)
    assert slant(task) == pytest.approx(25, abs=3)
    found = [
        client.get(f"/api/collections/{task.collection_id}/documents/?q={own}").json()["count"]
        for own in ("maison", "jardin")
    ]
    assert found == [1, 0]
    assert slant(imported(scans, zones=["margintextzone"])) == pytest.approx(-20, abs=5)


def test_a_layout_of_other_proportions_is_named_and_not_used(imported, scans):
    save(scans, scale=4)
    task = imported(scans)
    assert "layout file of a.png: it is of another page" in task.unmatched[0]
    assert not task.collection.documents.get().preparation


def test_alto_and_page_of_one_scan_agree():
    alto, other = (read_layout(real(f"formats/layout/{own}/0013.xml")) for own in ("alto", "page"))
    assert (alto.lines, alto.transcription) == (other.lines, other.transcription)
    assert (len(alto.lines), alto.zones_among([])) == (56, ("MainZone",))


@given(st.integers(0, len(ALTO)), st.text('<>"/0-.,e NaN', max_size=6), st.integers(0, 9))
def test_a_damaged_layout_is_read_or_refused(tmp_path_factory, at, typed, lost):
    text = ALTO.format(width=900, height=900, third=300, lower=600)
    (path := tmp_path_factory.getbasetemp() / "layout.xml").write_text(
        text[:at] + typed + text[at + lost :], "utf-8"
    )
    try:
        lines = read_layout(path).lines
    except rex.UnreadableError:
        lines = ()
    assert all(0 <= share <= 1 for _, polygon in lines for corner in polygon for share in corner)


@sharing_fixtures
@given(
    st.text("é1. _", max_size=5).map("f{}r".format),
    st.sampled_from(["{}.xml", "alto/{}.xml", "page/{}.jpg.xml", "{}_alto.xml", "{}.page.xml"]),
    CASES,
)
def test_any_scan_finds_its_own_layout_as_exports_name_it(tmp_path, stem, form, case):
    (path := tmp_path / "a.xml").write_text(ALTO, "utf-8")
    scans = [Source(f"{box}/images/{stem}.jpg", tmp_path) for box in ("box1", "box2")]
    layout = Source(case(f"box1/{form.format(stem)}"), path)
    assert layouts_of(scans, [layout]) == {scans[0].name: path}
