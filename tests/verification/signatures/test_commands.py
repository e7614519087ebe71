from tests.processes import table
from tests.signatures import save


def test_verify_goes_on_after_a_bad_file_and_a_result_depends_on_its_own_case_alone(rex, scans):
    known = [save(scans / f"k{own}.png", 1, own) for own in range(5)]
    asked = [save(scans / "g.png", 1, 7), scans / "absent.png", save(scans / "f.png", 1, 7, True)]
    done = rex.run("verify", "--known", *known, "--questioned", *asked)
    assert [own["decision"] for own in table(done)] == ["genuine", "simulated"]
    assert (done.returncode, "absent.png" in done.stderr, rex.data.exists()) == (1, True, False)
    rows = [
        *(f"A;Known;{own.name}" for own in known),
        "A;questioned;f.png",
        "B;known;g.png",
        "B;questioned;k0.png",
    ]
    (scans / "cases.csv").write_text("\n".join(["Case;Role;File", *rows]))
    first, second = table(rex.run("verify", "--cases", scans / "cases.csv"))
    assert (first["file"], first["score"], second["case"]) == (
        "f.png",
        table(done)[1]["score"],
        "B",
    )


def test_evaluate_reads_a_public_layout(rex, scans):
    for writer, number in (
        (writer, number) for writer in (1, 2) for number in (*range(1, 8), 11, 21, 22)
    ):
        save(scans / f"U{writer}S{number}.csv", writer, number, number > 20).rename(
            scans / f"U{writer}S{number}.TXT"
        )
    (scans / "U1S23.TXT").touch()
    done = rex.run("evaluate", scans, "--signatures", "--method", "all", "--studies")
    rows = {(own["method"], own["against"]): own for own in table(done)}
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
        save(scans / f"{number}.png", 1, number, number > 6)
        rows.append(f"{number}.png,Ann,{'forged' if number > 6 else 'genuine'}")
    (scans / "labels.csv").write_text("\n".join(rows))
    rex.run("import", scans, "--collection", "signed")
    [row] = table(rex.run("evaluate", "signed", "--signatures"))
    assert (row["against"], row["eer"], row["eer_low"]) == ("skilled", "0.0", "")
