from itertools import product

from tests.processes import table
from tests.signatures import save


def test_verify_goes_on_after_a_bad_file_and_a_result_depends_on_its_own_case_alone(rex, scans):
    known = [save(scans / f"k{attempt}.png", 1, attempt) for attempt in range(5)]
    genuine = save(scans / "g.png", 1, 7)
    forged = save(scans / "f.png", 1, 7, forged=True)
    questioned = [genuine, scans / "absent.png", forged]
    done = rex.run("verify", "--known", *known, "--questioned", *questioned)
    genuine_row, forged_row = table(done)
    assert genuine_row["decision"] == "genuine"
    assert forged_row["decision"] == "simulated"
    assert done.returncode == 1
    assert "absent.png" in done.stderr
    assert not rex.data.exists()

    rows = [
        *(f"A;Known;{path.name}" for path in known),
        "A;questioned;f.png",
        "B;known;g.png",
        "B;questioned;k0.png",
    ]
    (scans / "cases.csv").write_text("\n".join(["Case;Role;File", *rows]))
    first, second = table(rex.run("verify", "--cases", scans / "cases.csv"))
    assert first["file"] == "f.png"
    assert first["score"] == forged_row["score"]
    assert second["case"] == "B"


def test_evaluate_reads_a_public_layout(rex, scans):
    # In SVC2004, numbers from 11 are of another day, and those from 21 are forgeries.
    for writer, number in product((1, 2), (*range(1, 8), 11, 21, 22)):
        path = save(scans / f"U{writer}S{number}.csv", writer, number, forged=number > 20)
        path.rename(path.with_suffix(".TXT"))
    (scans / "U1S23.TXT").touch()
    done = rex.run("evaluate", scans, "--signatures", "--method", "all", "--studies")
    rows = {(row["method"], row["against"]): row for row in table(done)}
    assert {method for method, _ in rows} == {"fusion", "acceleration-dtw", "strong-features"}
    for against in (
        "skilled",
        "random",
        "skilled, another day",
        "skilled, 3 known",
        "skilled, choice 4",
    ):
        assert float(rows["fusion", against]["eer"]) == 0
    assert "U1S23.TXT" in done.stderr


def test_a_stored_collection_is_evaluated_and_one_writer_gets_no_intervals(rex, scans):
    rows = ["file,writer,kind"]
    for number in range(9):
        is_forged = number > 6
        save(scans / f"{number}.png", 1, number, is_forged)
        rows.append(f"{number}.png,Ann,{'forged' if is_forged else 'genuine'}")
    (scans / "labels.csv").write_text("\n".join(rows))
    rex.run("import", scans, "--collection", "signed")
    [row] = table(rex.run("evaluate", "signed", "--signatures"))
    assert (row["against"], row["eer"], row["eer_low"]) == ("skilled", "0.0", "")
