import json
from itertools import product

import pytest

from tests.pages import by_writer
from tests.processes import table


@pytest.fixture
def population(rex, scans, tmp_path):
    """The collection "people", and beside it further pages and a second scan of one of its own."""
    rows = ["file,writer"]
    for writer, sheet in product(range(10), range(2)):
        by_writer(writer, sheet).save(scans / f"{writer}-{sheet}.png")
        rows.append(f"{writer}-{sheet}.png,W{writer}")
    (scans / "labels.csv").write_text("\n".join(rows))
    rex.run("import", scans, "--collection", "people")
    for writer, sheet in ((1, 2), (1, 3), (8, 2)):
        by_writer(writer, sheet).save(tmp_path / f"{writer}-{sheet}.png")
    by_writer(2, 0).rotate(1, fillcolor=255).save(tmp_path / "rescanned.png")


def test_compare_stores_nothing_and_pools_the_pages_of_one_file(rex, scans):
    by_writer(1, 0).save(scans / "k.tif", save_all=True, append_images=[by_writer(1, 1)])
    by_writer(1, 2, lines=12).save(scans / "q.png")
    done = rex.run(
        "compare", "--known", scans / "k.tif", "--questioned", scans / "q.png", "gone.png"
    )
    [two_pages] = table(done)
    by_writer(1, 0).save(scans / "k.png")
    [one_page] = table(
        rex.run("compare", "--known", scans / "k.png", "--questioned", scans / "q.png")
    )
    assert float(two_pages["amount"]) > 1.7 * float(one_page["amount"])
    assert two_pages["decision"] == "same"
    assert "built-in" in two_pages["population"]
    assert done.returncode == 1
    assert "gone.png" in done.stderr
    assert not rex.data.exists()


@pytest.mark.usefixtures("population")
def test_the_cases_own_writers_are_left_out_of_the_population(rex, tmp_path):
    lines = [
        "case,role,file",
        "same files,known,scans/3-0.png",
        "same files,questioned,rescanned.png",
        "same files,questioned,1-3.png",
        "unnamed,known,1-2.png",
        "unnamed,questioned,1-3.png",
    ]
    (tmp_path / "cases.csv").write_text("\n".join(lines))
    rows = table(rex.run("compare", "--cases", "cases.csv", "--population", "people"))
    assert [row["left_out"] for row in rows] == ["W2; W3", "W3", "W1"]
    alone = ["--known", "1-2.png", "--questioned", "1-3.png", "--population", "people"]
    assert table(rex.run("compare", *alone))[0]["score"] == rows[2]["score"]
    assert table(rex.run("compare", *alone, "--writer", "w5"))[0]["left_out"] == "W1; W5"
    assert "no writer Nobody" in rex.run("compare", *alone, "--writer", "Nobody").stderr


@pytest.mark.usefixtures("population")
def test_evaluate_plots_the_error_against_words_for_both_methods(rex, tmp_path):
    rows = table(
        rex.run("evaluate", "people", "--comparison", "--method", "all", "--report", "r.json")
    )
    tested = {(row["method"], row["amount"]) for row in rows}
    assert tested >= {("grid", "2 words"), ("shapes", "16 words")}
    assert json.loads((tmp_path / "r.json").read_text())["overview"].count("<polyline") == 4
