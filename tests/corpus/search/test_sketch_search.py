import numpy as np
import pytest

from tests.pages import page


@pytest.mark.parametrize("slant", [-20, 0, 30])
def test_drawn_strokes_find_pages_of_their_slant(slant, imported, scans, client):
    for degrees in range(-26, 40, 4):
        page(degrees + 30, slant=degrees, angularity=degrees % 3 / 2).save(scans / f"{degrees}.png")
    address = f"/api/collections/{imported(scans).collection_id}/drawn/"

    def search(**sketch):
        return client.post(address, sketch | {"top": 2}, "application/json").json()

    lean = np.tan(np.radians(slant))
    by_strokes = search(strokes=[[[x - lean, 1], [x + lean, -1]] for x in range(0, 9, 2)])
    slants = [match["values"]["slant"] for match in by_strokes["matches"]]
    assert slants == pytest.approx([slant] * 2, abs=5)

    by_profile = search(profile=by_strokes["profile"])
    expected_ids = [match["id"] for match in by_strokes["matches"]]
    assert [match["id"] for match in by_profile["matches"]] == expected_ids
