from tests.processes import table


def printed_rows(rex, *arguments):
    done = rex.run(*arguments)
    assert done.returncode == 0, done.stderr
    return table(done)


def true_writer(file):
    """The files of `box_of_hands` begin with their writer's letter. Z has no labelled page."""
    return file[0].upper()


def test_similar_hands_identify_and_evaluate_print_their_tables(rex, box_of_hands):
    rex.run("import", box_of_hands, "--collection", "c")

    rows = printed_rows(rex, "similar", "c", "--top", 2)
    assert [row["rank"] for row in rows] == ["1", "2"] * 12
    for row in rows:
        assert true_writer(row["match"]) == true_writer(row["query"])
    [row] = printed_rows(rex, "similar", "c", "--top", 1, "--query", box_of_hands / "y1.png")
    assert row["match"] == "y1.png"
    assert row["duplicate"] == "yes"

    rows = printed_rows(rex, "hands", "c")
    assert len({(true_writer(row["file"]), row["hand"]) for row in rows}) == 4

    for row in printed_rows(rex, "identify", "c"):
        if true_writer(row["file"]) == "Z":
            assert row["none_of_these"] == "yes"
        else:
            assert row["writer"] == true_writer(row["file"])
        assert row["source"] == "model-labelled"

    refused = rex.run("evaluate", "c")
    assert refused.returncode == 1
    assert refused.stdout == ""
    assert "two labelled pages" in refused.stderr
