from corpus.iiif.manifests import parse_manifest
from tests.needs import installed


def test_a_collection_is_a_valid_manifest_with_its_regions(letters, client):
    document = letters.documents.get(file="a.png")
    gloss = {
        "use": "unit",
        "corners": [[0, 0], [1, 0], [1, 0.3], [0, 0.3]],
        "part": "gloss",
        "writer": "Cy",
    }
    client.post(f"/api/documents/{document.pk}/regions/", gloss, "application/json")
    rights = {"metadata": {"rights": "https://creativecommons.org/licenses/by/4.0/"}}
    client.patch(f"/api/documents/{document.pk}/", rights, "application/json")
    manifest = client.get(f"/api/collections/{letters.pk}/manifest.json").json()
    canvas = installed("iiif_prezi3").Manifest(**manifest).items[0]
    assert [canvas.width, canvas.height] == document.size
    annotations = manifest["items"][0]["annotations"][0]["items"]
    assert annotations[-1]["body"]["value"] == "gloss, by Cy"
    assert f"{canvas.width}.0,0.0" in annotations[-1]["target"]["selector"]["value"]
    leaves = parse_manifest(manifest, "here").leaves
    assert [leaf.label for leaf in leaves] == ["a.png", "b.png", "c.png", "d9.png", "d10.png"]
    assert client.get(leaves[0].image).content[:2] == b"\xff\xd8"
