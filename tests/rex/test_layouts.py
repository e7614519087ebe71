from contextlib import suppress
from xml.sax.saxutils import escape, quoteattr

from hypothesis import given
from hypothesis import strategies as st

from rex.errors import InputError
from rex.layouts import is_layout, read_layout
from rex.preparation import rectangle
from tests.values import BOXES, ENCODINGS, mistyped, sharing_fixtures

ALTO = """<alto xmlns="urn:any"><Tags><OtherTag ID="a" LABEL="Main"/></Tags>
<Page WIDTH="2000" HEIGHT="3000"><TextBlock TAGREFS="a"><TextLine>
<Shape><Polygon POINTS="{points}"/></Shape><String CONTENT={quoted}/>
</TextLine></TextBlock></Page></alto>"""
PAGE = """<PcGts xmlns="urn:any"><Page imageWidth="2000" imageHeight="3000">
<TextRegion custom="structure {{type:Main;}}"><TextLine><Coords points="{points}"/>
<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine></TextRegion></Page></PcGts>"""


@sharing_fixtures
@given(
    st.sampled_from([ALTO, PAGE]),
    BOXES.filter(lambda box: min(box[2] - box[0], box[3] - box[1]) > 0.005).map(rectangle),
    st.sampled_from(", "),
    st.text("aſé<&\"'"),
    ENCODINGS,
)
def test_any_line_reads_back_from_alto_and_page(
    tmp_path, template, corners, separator, text, encoding
):
    points = " ".join(f"{2000 * x:g}{separator}{3000 * y:g}" for x, y in corners)
    path = tmp_path / "a.xml"
    path.write_text(
        template.format(points=points, text=escape(text), quoted=quoteattr(text)), encoding
    )
    layout = read_layout(path)
    [(zone, outline)] = layout.lines
    assert is_layout(path)
    assert zone == "Main"
    assert layout.transcription == text
    assert sorted(outline) == sorted(corners)


@sharing_fixtures
@given(mistyped(PAGE.format(points="10,10 1900,10 1900,90 10,90", text="a")))
def test_damaged_page_xml_gives_lines_on_the_page_or_is_refused(tmp_path, text):
    (tmp_path / "a.xml").write_text(text, "utf-8")
    with suppress(InputError):
        for _, outline in read_layout(tmp_path / "a.xml").lines:
            assert len(outline) > 2
            assert all(0 <= share <= 1 for corner in outline for share in corner)
