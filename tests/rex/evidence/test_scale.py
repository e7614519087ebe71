import pytest

from rex.evidence.scale import in_words


@pytest.mark.parametrize(
    ("log10_lr", "words"),
    [(0.2, "no support"), (0.9, "weak support that A"), (-1.5, "moderate support that B")],
)
def test_a_ratio_has_its_words(log10_lr, words):
    assert in_words(log10_lr, "A", "B").startswith(words)
