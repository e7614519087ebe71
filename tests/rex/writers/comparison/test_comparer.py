from functools import cache

import numpy as np
import pytest

import rex
from rex.writers.comparison.rarity import rarity
from rex.writers.comparison.reference import Reference
from rex.writers.comparison.validating import validate
from tests.pages import by_writer


@cache
def writing(writer, sheet, method="shapes", box=(0, 0, 1, 1)):
    page = np.array(by_writer(writer, sheet))
    return rex.read_writing(page, box=box, method=method, name=f"{writer}-{sheet}")


@cache
def members(method="shapes"):
    pages = (
        (writer, np.array(by_writer(writer, sheet)))
        for writer in range(20, 36)
        for sheet in range(2)
    )
    return [rex.read_member(page, str(writer), method=method) for writer, page in pages]


@cache
def reference(method="shapes"):
    return rex.calibrate(members(method), "synthetic")


@pytest.mark.parametrize("method", ["shapes", "grid"])
def test_a_writers_own_page_scores_above_other_writers(method):
    for writer in range(4):
        comparer = rex.Comparer([writing(writer, 0, method)], reference(method))
        scores = [comparer.compare(writing(other, 1, method)).score for other in range(4)]
        assert np.argmax(scores) == writer


def test_a_ratio_is_bounded_by_the_size_of_its_population():
    low, high = reference().population.bounds
    assert -np.log10(33) <= low < 0 < high <= np.log10(25)
    finding = rex.Comparer([writing(0, 0)], reference()).compare(writing(0, 1))
    assert finding.score > finding.log10_lr == pytest.approx(high, abs=1e-3)


def test_the_built_in_calibration_never_claims_more_than_moderate_support():
    comparer = rex.Comparer([writing(0, 0), writing(0, 1)])
    found = [comparer.compare(writing(own, 2)) for own in (0, 8)]
    assert [own.decision for own in found] == ["same", "different"]
    assert all(own.words.startswith("moderate support") for own in found)


def test_less_writing_says_less():
    comparer = rex.Comparer([writing(0, 0)])
    short, whole = (
        comparer.compare(writing(0, 1, box=box)) for box in ((0, 0, 0.6, 0.3), (0, 0, 1, 1))
    )
    assert short.amount < whole.amount
    assert 0 < short.log10_lr < whole.log10_lr


def test_it_abstains_with_the_reason():
    blank = rex.read_writing(np.full((200, 200), 255, np.uint8))
    comparer = rex.Comparer([writing(0, 0), writing(0, 0), blank])
    assert [own.split(" ", 1)[1][:7] for own in comparer.warnings] == ["repeats", "array h"]
    for asked, reason in (
        (blank, "too little questioned"),
        (writing(0, 1, box=(0, 0, 0.2, 0.3)), "too little questioned"),
        (
            rex.read_writing(np.array(by_writer(0, 0).rotate(2, fillcolor=255))),
            "another scan of 0-0",
        ),
    ):
        finding = comparer.compare(asked)
        assert (finding.log10_lr, finding.decision) == (None, "inconclusive")
        assert reason in finding.warnings[0]


def test_a_population_with_one_page_to_a_writer_gives_a_score_and_no_ratio():
    finding = rex.Comparer([writing(0, 0)], rex.calibrate(members()[::2], "few")).compare(
        writing(0, 1)
    )
    assert (finding.score > 0, finding.log10_lr) == (True, None)
    with pytest.raises(rex.InputError, match="4 or more writers"):
        rex.calibrate(members()[:6], "few")


def test_a_stored_reference_gives_the_same_finding_and_the_shapes_add_up():
    stored = Reference.from_bytes(reference().as_bytes())
    one, other = (rex.Comparer([writing(1, 0)], own) for own in (reference(), stored))
    assert one.compare(writing(1, 1)) == other.compare(writing(1, 1))
    inks = [
        rex.description.find_page_ink(rex.description.load_page(np.array(by_writer(1, own)), 1))[0]
        for own in (1, 0)
    ]
    why = one.explain(writing(1, 1), inks)
    assert why.terms.sum() == pytest.approx(one.likeness(writing(1, 1))[0], abs=1e-4)


def test_validation_finds_more_error_in_less_writing_and_none_that_it_should_not():
    rates = {own["amount"]: own["figures"]["eer"][0] for own in validate(members())}
    assert rates["2 words"] > rates["16 words"]
    shuffled = [
        type(own)(str(at % 16), *[*vars(own).values()][1:]) for at, own in enumerate(members())
    ]
    assert min(own["figures"]["cllr"][0] for own in validate(shuffled)) > 0.8


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (0.5, "1 writer in 20 leans this far left"),
        (20, "usual"),
        (99, "fewer than 1 writer in 40 leans this far right"),
    ],
)
def test_rarity_claims_no_more_than_the_population_shows(value, words):
    assert rarity("slant", value, range(39)) == words


def test_any_page_of_a_known_file_is_known_as_a_copy(tmp_path):
    first, fuller = by_writer(0, 0), by_writer(0, 1, lines=6)
    first.save(tmp_path / "both.tif", save_all=True, append_images=[fuller])
    both = rex.read_writing(tmp_path / "both.tif")
    assert rex.Comparer([both]).compare(writing(0, 0)).log10_lr is None
    assert rex.Comparer([writing(0, 0)]).compare(both).log10_lr is None
    assert [
        len(rex.Comparer(own).known) for own in ([both, writing(0, 0)], [writing(0, 0), both])
    ] == [1, 2]


def test_a_population_that_is_too_small_to_decide_says_so():
    small = rex.calibrate(members()[:16], "eight writers")
    finding = rex.Comparer([writing(0, 0)], small).compare(writing(0, 1))
    assert (finding.decision, "too few writers" in finding.warnings[-1]) == ("inconclusive", True)
