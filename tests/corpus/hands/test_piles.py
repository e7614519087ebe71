import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.hands.piles import Arrangement
from corpus.models import Document
from rex.errors import InputError
from tests.values import TYPED

NODES = st.lists(st.integers(0, 400_000), min_size=1, max_size=4).map(tuple)


@given(st.none() | st.integers(1, 10**5), st.just(()) | NODES, st.lists(NODES).map(tuple))
def test_an_arrangement_reads_back_from_its_address(hands, split, merged):
    arrangement = Arrangement(hands, split, merged)
    assert Arrangement.parse(arrangement.as_parameters()) == arrangement


@given(st.dictionaries(st.sampled_from(["hands", "split", "merge"]), TYPED))
def test_any_address_gives_an_arrangement_that_can_be_linked_to_or_is_refused(parameters):
    try:
        arrangement = Arrangement.parse(parameters)
    except InputError:
        return
    assert Arrangement.parse(arrangement.as_parameters()) == arrangement


def test_piles_are_merged_split_and_named(client, imported, box_of_hands):
    address = f"/api/collections/{imported(box_of_hands).collection.pk}/hands/"

    def sizes(query):
        return [len(pile["documents"]) for pile in client.get(f"{address}?{query}").json()["piles"]]

    piles = client.get(address).json()["piles"]
    first, second = (pile["nodes"][0] for pile in piles[:2])
    assert sizes("") == [3, 3, 3, 3]
    assert sizes(f"merge={first}-{second}") == [6, 3, 3]
    assert sizes(f"split={first}") == [3, 3, 3, 2, 1]
    assert sizes("hands=1") == [12]

    labelled_id = Document.objects.get(file="x0.png").pk
    [ids] = [pile["documents"] for pile in piles if labelled_id in pile["documents"]]
    response = client.post(address, {"documents": ids, "writer": "New"}, "application/json")
    assert response.json() == {"named": 2}
    writers = Document.objects.filter(pk__in=ids).values_list("writer", flat=True)
    assert sorted(writers) == ["New", "New", "X"]


@pytest.mark.parametrize("page", ["similar", "hands", "identify", "evaluate"])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_collection_breaks_no_page(page, count, client, imported, box_of_hands, tmp_path):
    folder = tmp_path / "few"
    folder.mkdir()
    for name in ["w0.png", "x0.png"][:count]:
        shutil.copy(box_of_hands / name, folder)
    address = imported(folder).collection.get_absolute_url()
    query = f"?view=map&document={Document.objects.get(file='w0.png').pk}" if count else ""
    text = client.get(f"{address}{page}/{query}").text
    has_too_few = page == "identify" or (page, count) in {
        ("hands", 0),
        ("hands", 1),
        ("similar", 1),
    }
    assert ("Import" in text) == has_too_few
