"""A likelihood ratio in words, on the example scale of ENFSI's guideline for evaluative reports."""

from bisect import bisect

BOUNDS = (2, 10, 100, 1_000, 10_000, 1_000_000)
WORDS = ("no", "weak", "moderate", "moderately strong", "strong", "very strong", "extremely strong")


def steps() -> list[tuple[str, int]]:
    """Each word, and the ratio from which it is used."""
    return list(zip(WORDS[1:], BOUNDS, strict=True))


def in_words(log10_lr: float | None, first: str, second: str) -> str:
    """How strongly a ratio of the `first` proposition to the `second` supports one of them."""
    if log10_lr is None:
        return "no ratio is given"
    step = bisect(BOUNDS, 10 ** abs(log10_lr))
    if not step:
        return "no support for either explanation"
    return f"{WORDS[step]} support that {first if log10_lr > 0 else second}"
