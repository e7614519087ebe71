"""A likelihood ratio in words, on the example scale of ENFSI's guideline for evaluative reports."""

from bisect import bisect

BOUNDS = (2, 10, 100, 1_000, 10_000, 1_000_000)
WORDS = ("no", "weak", "moderate", "moderately strong", "strong", "very strong", "extremely strong")


def in_words(log10_lr: float, first: str, second: str) -> str:
    """How strongly a ratio of the `first` proposition to the `second` supports one of them."""
    step = bisect(BOUNDS, 10 ** abs(log10_lr))
    if not step:
        return "no support for either explanation"
    return f"{WORDS[step]} support that {first if log10_lr > 0 else second}"
