"""A likelihood ratio in words, on the example scale of ENFSI's guideline for evaluative reports."""

from bisect import bisect

# Each strength of support, and the ratio from which it is used. A lower ratio gives no support.
VERBAL_SCALE = {
    "weak": 2,
    "moderate": 10,
    "moderately strong": 100,
    "strong": 1_000,
    "very strong": 10_000,
    "extremely strong": 1_000_000,
}


def steps() -> list[tuple[str, int]]:
    """Return each strength of support, and the ratio from which it is used."""
    return list(VERBAL_SCALE.items())


def in_words(log10_lr: float | None, first: str, second: str) -> str:
    """Say how strongly a likelihood ratio supports one of two propositions.

    Parameters
    ----------
    log10_lr : float or None
        The log10 ratio of the first proposition to the second, or None if none was given.
    first, second : str
        The propositions, as clauses that can follow "support that".
    """
    if log10_lr is None:
        return "no ratio is given"
    steps_reached = bisect(list(VERBAL_SCALE.values()), 10 ** abs(log10_lr))
    if steps_reached == 0:
        return "no support for either explanation"
    strength = list(VERBAL_SCALE)[steps_reached - 1]
    proposition = first if log10_lr > 0 else second
    return f"{strength} support that {proposition}"
