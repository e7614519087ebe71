import pytest
from PIL import Image

from corpus.models import Document
from tests.pages import page

LISTED = "# a comment\nz99-001 042 2 prt 7 5 52 36\n"
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<form id="z99-001" writer-id="042"><handwritten-part><line><word>
<cmp x="300" y="900" width="10" height="10"/><cmp x="1500" y="1500" width="10" height="10"/>
</word></line></handwritten-part></form>"""


@pytest.mark.parametrize(("name", "text"), [("forms.txt", LISTED), ("z99-001.xml", XML)])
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
    (scans / "forms.txt").write_text(LISTED + LISTED.replace("001 042", "002 043"))
    imported(scans)
    found = Document.objects.order_by("file").values_list("writer", "preparation", "metadata")
    assert list(found) == [("042", {}, {}), ("043", {}, {"form": "z99-002"})]
