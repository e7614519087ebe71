import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

from corpus.importing.iam import Distribution
from corpus.importing.sources import Source
from corpus.models import Document
from tests.pages import page
from tests.values import LINE_ENDS, mistyped, sharing_fixtures

FORMS_TXT = "# a comment\nz99-001 042 2 prt 7 5 52 36\n"
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<form id="z99-001" writer-id="042"><handwritten-part><line><word>
<cmp x="300" y="900" width="10" height="10"/><cmp x="1500" y="1500" width="10" height="10"/>
</word></line></handwritten-part></form>"""


@pytest.mark.parametrize(("name", "text"), [("forms.txt", FORMS_TXT), ("z99-001.xml", XML)])
def test_a_form_gets_its_writer_and_loses_its_signature(name, text, imported, scans):
    form = Image.new("L", (2479, 3542), 255)
    form.paste(page(slant=25, size=30), (320, 920))
    form.paste(page(slant=-25, size=30, columns=60), (100, 2850))
    form.save(scans / "z99-001.png")
    page().save(scans / "z99-001-00.png")
    (scans / name).write_text(text)
    imported(scans)
    document = Document.objects.get()
    assert (document.file, document.writer) == ("z99-001.png", "042")
    assert document.values["slant"][0] > 15


def test_lines_and_cropped_copies_are_measured_whole(imported, scans):
    page().save(scans / "z99-001.png")
    page(2).save(scans / "z99-002-00.png")
    (scans / "forms.txt").write_text(FORMS_TXT + FORMS_TXT.replace("001 042", "002 043"))
    imported(scans)
    documents = Document.objects.order_by("file").values_list("writer", "preparation", "metadata")
    assert list(documents) == [("042", {}, {}), ("043", {}, {"form": "z99-002"})]


LINES_TXT = FORMS_TXT + "z99-001-00 ok 154 19 300 900 1210 610 A|line\n"


def writers_and_region(folder, name, text):
    """Return what a list or an XML file with this text says about the form z99-001."""
    (folder / name).write_bytes(text.encode())
    distribution = Distribution([Source(name, folder / name)])
    form = Source("z99-001.png", folder)
    writers = [label.fields["writer"] for label in distribution.labels(form)]
    return writers, distribution.region(form)


@sharing_fixtures
@given(st.integers(20, 1400), st.integers(0, 999).map("{:03}".format), LINE_ENDS)
def test_the_lists_and_the_xml_tell_the_same(scans, left, writer, line_end):
    lines = LINES_TXT.replace("042", writer).replace("300 900 1210", f"{left} 900 {1510 - left}")
    xml = XML.replace("042", writer).replace('x="300"', f'x="{left}"')
    region = pytest.approx(((left - 15) / 2479, 885 / 3542, 1525 / 2479, 1525 / 3542))
    assert writers_and_region(scans, "lines.txt", lines.replace("\n", line_end)) == (
        [writer],
        region,
    )
    assert writers_and_region(scans, "z99-001.xml", xml) == ([writer], region)


@sharing_fixtures
@given(
    st.tuples(st.just("lines.txt"), mistyped(LINES_TXT))
    | st.tuples(st.just("z99-001.xml"), mistyped(XML))
)
@example(file=("lines.txt", LINES_TXT.replace("300", "9999")))
@example(file=("z99-001.xml", XML.replace("ISO-8859-1", "ANSI")))
@example(file=("z99-001.xml", XML.replace("042", "")))
def test_a_damaged_description_gives_a_part_of_the_form_or_is_passed_over(scans, file):
    writers, region = writers_and_region(scans, *file)
    assert all(writers)
    assert region is None or (0 <= region[0] < region[2] <= 1 and 0 <= region[1] < region[3] <= 1)
