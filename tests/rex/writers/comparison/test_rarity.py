import pytest

from rex.writers.comparison.rarity import rarity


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
