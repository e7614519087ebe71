"""Comparisons among labelled documents, whose answers are known: to calibrate on, and to test."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from rex.boxes import WHOLE_PAGE, Box
from rex.description import load_page
from rex.evidence.validation import trial_table
from rex.ink.decode import Page
from rex.writers.comparison.methods import DEFAULT
from rex.writers.comparison.reference import AMOUNTS, amount_of, features_of
from rex.writers.comparison.writing import Writing, cuts_of, pooled, writing_on
from rex.writers.vectors import Arrays

MOST_POOLED = 8  # documents that make one known sample
MOST_TRIALS = 6000  # of each kind, with whole documents and with cuts, among one group of writers


@dataclass(frozen=True)
class Member:
    """A labelled document."""

    writer: str
    page: Hashable  # Documents of one page are never compared: they share its day and its pen.
    whole: Writing
    cuts: Sequence[Writing] = ()


def read_member(
    source: str | os.PathLike[str] | np.ndarray, writer: str, page: int = 1, method: str = DEFAULT
) -> Member:
    """One document of a population, for `rex.calibrate`."""
    return member_on(load_page(source, page), WHOLE_PAGE, method, writer, object())


def member_on(
    page: Page, box: Box, method: str, writer: str, key: Hashable, dpi: float | None = None
) -> Member:
    whole, ink = writing_on(page, box, method, "", dpi)
    return Member(writer, key, whole, [*cuts_of(ink, method)])


@dataclass(frozen=True)
class Trials:
    """A row to each."""

    features: np.ndarray
    same: np.ndarray
    writer: np.ndarray  # of the known writing
    words: np.ndarray  # on the shorter side
    whole: np.ndarray  # whether neither side was cut
    unlike: np.ndarray  # whether either side is unlike the population

    @classmethod
    def joined(cls, parts: Sequence[Trials]) -> Trials:
        return cls(*map(np.concatenate, zip(*(vars(own).values() for own in parts), strict=True)))

    def by_amount(self, scores: np.ndarray, ratios: np.ndarray) -> dict[str, np.ndarray]:
        """As `rex.evidence.validation` takes them."""
        writer, amount = np.unique(self.writer, return_inverse=True)[1], amount_of(self.words)
        table = trial_table(writer, self.same, scores, ratios)
        return {name: table[amount == at] for at, name in enumerate(AMOUNTS)}


def trials_among(members: Sequence[Member], space: Arrays, odd: Sequence[bool] = ()) -> Trials:
    """Each document and each cut is questioned. The known writing is a document, one of its cuts,
    or several documents of a writer. `odd` tells which members are unlike the population."""
    names, writer = np.unique([own.writer for own in members], return_inverse=True)
    related, random = _related(members, writer), np.random.default_rng(0)
    asked = [(one, at) for at, own in enumerate(members) for one in (own.whole, *own.cuts)]
    known = []
    for at, own in enumerate(members):
        known.append((own.whole, [at]))
        known += [(own.cuts[at % len(own.cuts)], [at])] if own.cuts else []
        others = np.flatnonzero(writer == writer[at])
        if len(others) > 2 and at in others[:3]:
            mates = np.flatnonzero(related[at])
            drawn = random.permutation(others)[: min(len(others) - 1, MOST_POOLED)]
            rows = (mates if len(mates) > 2 else drawn).tolist()
            known.append((pooled([members[row].whole for row in rows]), rows))
    sides = [own for own, _ in known], [own for own, _ in asked]
    theirs, firsts = np.array([at for _, at in asked]), np.array([rows[0] for _, rows in known])
    apart = ~np.array([related[rows].any(axis=0) for _, rows in known])[:, theirs]
    same = writer[firsts, None] == writer[theirs]
    cut = {id(one) for own in members for one in own.cuts}
    uncut = [np.array([id(own) not in cut for own in side]) for side in sides]
    whole = np.outer(uncut[0], uncut[1])
    kept = [
        random.permutation(np.flatnonzero(apart & (same == kind) & (whole == form)))[:MOST_TRIALS]
        for kind, form in np.ndindex(2, 2)
    ]
    one, other = np.divmod(np.concatenate(kept), len(asked))
    words = [np.array([own.words for own in side]) for side in sides]
    unlike = np.array(odd or [False] * len(members))
    return Trials(
        features_of(space, *sides)[one, other],
        same[one, other],
        names[writer[firsts[one]]],
        np.minimum(words[0][one], words[1][other]),
        whole[one, other],
        unlike[firsts[one]] | unlike[theirs[other]],
    )


def in_folds(members: Sequence[Member], count: int) -> list[list[Member]]:
    """Whole writers, dealt out from those with the most documents down."""
    by_writer: dict[str, list[Member]] = {}
    for own in members:
        by_writer.setdefault(own.writer, []).append(own)
    writers = sorted(by_writer.values(), key=len, reverse=True)
    return [[one for own in writers[at::count] for one in own] for at in range(count)]


def _related(members: Sequence[Member], writer: np.ndarray) -> np.ndarray:
    """(members, members): whether two are of one page, by their labels or as second scans."""
    related = np.eye(len(members), dtype=bool)
    for at, other in zip(*np.nonzero(np.triu(writer[:, None] == writer, 1)), strict=True):
        one, two = members[at], members[other]
        alike = abs(np.log(one.whole.words / two.whole.words)) < 0.1
        related[at, other] = related[other, at] = one.page == two.page or (
            alike and one.whole.is_same_page(two.whole)
        )
    return related
