import re
from urllib.parse import urldefrag, urljoin

import pytest

from rex.site import manual
from rex.site.accounts.authorization import all_rules

CHAPTERS = sorted(path.stem for path in manual.folder().glob("*.md"))


def assert_leads_somewhere(client, address):
    path, anchor = urldefrag(address)
    response = client.get(path)
    assert response.status_code == 200, address
    assert not anchor or f'id="{anchor}"' in response.text, address
    response.getvalue()  # reads a picture to its end, which closes its file


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_link_and_picture_of_a_chapter_leads_somewhere(client, name):
    here = manual.address_of(name)
    assert "<h1" in client.get(here).text
    for target in re.findall(r'(?:href|src)="([^"]+)"', manual.chapter(name).html):
        if "://" not in target:
            assert_leads_somewhere(client, urljoin(here, target))


def test_the_front_page_lists_every_chapter(client):
    listed = set(re.findall(r'href="/manual/([\w-]+)', client.get("/manual/").text))
    assert listed | {manual.FRONT_PAGE} == set(CHAPTERS)


def test_each_page_links_to_its_part(client, letters):
    assert manual.help_topics().keys() <= all_rules().keys()
    for topic in set(manual.help_topics().values()):
        assert_leads_somewhere(client, manual.address_of(topic))
    assert 'href="/manual/site#browse"' in client.get(letters.get_absolute_url()).text


def test_a_chapter_that_does_not_exist_is_not_found(client):
    for address in ("/manual/nothing", "/manual/pictures/nothing.jpg"):
        assert client.get(address).status_code == 404
