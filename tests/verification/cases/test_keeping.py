import pytest

from corpus.models import Document
from tests.cases import save_population
from tests.stored import stored_below
from verification.models import LogEntry, Result


@pytest.mark.parametrize(
    ("form", "decision"), [("page", "same"), ("png", "genuine"), ("csv", "genuine")]
)
def test_a_result_outlives_its_exhibits_and_a_new_run_stands_beside_it(
    form, decision, case, client, data_folder
):
    assert "Add a known" in case.examine(form)["detail"]
    first = case.filled(form)
    [result] = first["results"]
    assert result["decision"] == decision
    first_exhibit = client.get(case.address).json()["exhibits"][0]
    client.delete(f"/api/exhibits/{first_exhibit['id']}/")
    assert case.examine(form)["results"][0]["score"] != result["score"]
    assert client.get(f"/api/examinations/{first['id']}/").json() == first
    assert "Measured error rates" in client.get(f"/results/{result['id']}/").text
    assert client.get(f"/api/examinations/{first['id']}/report/pdf/").content.startswith(b"%PDF")
    assert not Document.objects.exists()
    client.delete(case.address)
    assert not [*data_folder.glob("cases/*"), *stored_below(data_folder, "cases")]


def test_nothing_that_is_recorded_can_be_written_over(case, client):
    case.filled("png")
    client.patch(case.address, {"notes": "one"}, "application/json")
    client.patch(case.address, {"notes": "two"}, "application/json")
    messages = [entry["what"] for entry in client.get(f"{case.address}log/").json()]
    assert messages[-2:] == ["Set the notes to: one", "Set the notes to: two"]
    for model in (LogEntry, Result):
        with pytest.raises(TypeError, match="never changed"):
            model.objects.update(id=99)
        with pytest.raises(TypeError, match="never changed"):
            model.objects.first().save()


def test_a_result_does_not_change_when_its_population_goes(case, client, imported, scans, rex):
    save_population(scans)
    population = imported(scans).collection.pk
    examination = case.filled("page", population=population)
    assert examination["results"][0]["population"]["name"] == "letters"
    client.delete(f"/api/collections/{population}/")
    assert client.get(f"/api/examinations/{examination['id']}/").json() == examination
    assert rex.run("reproduce", case.archive(scans / "case.zip")).returncode == 0


def test_one_file_is_not_added_twice_and_a_bad_one_is_named(case):
    case.add("page", "known", 0)
    assert "0.png: it is among the known already" in case.add("page", "known", 0, 1)["detail"]
    assert len(case.client.get(case.address).json()["exhibits"]) == 2


def test_an_examination_that_is_under_way_is_not_started_again(case, client):
    first = case.filled("csv")
    second, third = (client.post(f"{case.address}verify/").json()["id"] for _ in range(2))
    assert first["id"] != second == third


def test_one_box_is_not_added_twice(case, client):
    [exhibit] = case.add("page", "known", 0)["exhibits"]
    place = {"box": [0, 0, 1, 0.5], "role": "known"}
    answers = [
        client.post(f"/api/exhibits/{exhibit['id']}/box/", place, "application/json")
        for _ in range(2)
    ]
    assert [answer.status_code for answer in answers] == [200, 400]
    assert len(client.get(case.address).json()["exhibits"]) == 2
