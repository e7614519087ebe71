from django.core.management import call_command

from corpus.catalogue.exporting import FORMATS, Format


def test_a_new_format_is_one_entry_for_the_command(letters, monkeypatch, tmp_path):
    def write_names(rows, file):
        file.write(" ".join(row[0] for row in rows).encode())

    monkeypatch.setitem(FORMATS, "txt", Format("text/plain", write_names))
    call_command("export", letters.name, output=tmp_path / "names.txt")
    assert (tmp_path / "names.txt").read_text() == "file a.png b.png c.png d9.png d10.png"


def test_the_page_links_to_a_download_in_each_format(letters, client):
    html = client.get(letters.get_absolute_url()).text
    for suffix, file_format in FORMATS.items():
        address = f"/api/collections/{letters.pk}/export/{suffix}/"
        assert address in html
        assert client.get(address)["Content-Type"] == file_format.content_type
