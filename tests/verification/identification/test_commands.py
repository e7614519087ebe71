import csv
import io


def table(done):
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout.lstrip("\ufeff"))))


def test_similar_hands_identify_and_evaluate_print_their_tables(rex, box_of_hands):
    rex.run("import", box_of_hands, "--collection", "c")
    rows = table(rex.run("similar", "c", "--top", 2))
    assert [(own["query"][0], own["rank"]) for own in rows] == [
        (own["match"][0], str(at % 2 + 1)) for at, own in enumerate(rows)
    ]
    assert len(rows) == 24
    [row] = table(rex.run("similar", "c", "--top", 1, "--query", box_of_hands / "y1.png"))
    assert (row["match"], row["duplicate"]) == ("y1.png", "yes")
    assert len({(own["file"][0], own["hand"]) for own in table(rex.run("hands", "c"))}) == 4
    for row in table(rex.run("identify", "c")):
        assert (
            row["none_of_these"] == "yes"
            if row["file"][0] == "z"
            else row["writer"] == row["file"][0].upper()
        )
        assert row["source"] == "model-labelled"
    refused = rex.run("evaluate", "c")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "two labelled pages" in refused.stderr
