"""Trials: comparisons among labelled documents, whose answers are known, to calibrate and test."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from itertools import product
from typing import NamedTuple

import numpy as np

from rex.boxes import WHOLE_PAGE, Box
from rex.description import load_page
from rex.evidence.validation import trial_table
from rex.ink.decode import Page
from rex.writers.comparison.methods import DEFAULT
from rex.writers.comparison.reference import AMOUNTS, amount_index, trial_features
from rex.writers.comparison.writing import Writing, cut_samples, measure_writing, pool_samples
from rex.writers.vectors import Arrays

MAX_POOLED = 8  # documents that are drawn to make one known sample
POOLED_PER_WRITER = 3  # known samples of several documents, for a writer who has more than two
MAX_TRIALS = 6000  # of each kind, with whole documents and with cuts, among one group of writers
MAX_LOG_WORDS_RATIO = 0.1  # natural logarithm of the ratio of the words on two scans of one page


@dataclass(frozen=True)
class Member:
    """A labelled document of a population."""

    writer: str
    page: Hashable  # Documents of one page are never compared: they share its day and its pen.
    whole: Writing
    cuts: Sequence[Writing] = ()  # shorter samples of it


def read_member(
    source: str | os.PathLike[str] | np.ndarray, writer: str, page: int = 1, method: str = DEFAULT
) -> Member:
    """Read and measure one document of a population, for `rex.calibrate`.

    Parameters
    ----------
    source : path or (height, width) ndarray of uint8
    writer : str
    page : int
        The page of the file, from 1.
    method : {"shapes", "grid"}
        The method of comparison.
    """
    unique_key = object()
    return measure_member(load_page(source, page), WHOLE_PAGE, method, writer, unique_key)


def measure_member(
    page: Page, box: Box, method: str, writer: str, key: Hashable, dpi: float | None = None
) -> Member:
    """Measure a box of a decoded page, and cuts of it. Documents of one page share a `key`."""
    whole, ink = measure_writing(page, box, method, "", dpi)
    return Member(writer, key, whole, list(cut_samples(ink, method)))


@dataclass(frozen=True)
class Trials:
    """N trials, with a row for each in every array.

    Attributes
    ----------
    features : (N, F) ndarray
    is_same : (N,) ndarray of bool
        Whether one writer wrote both sides.
    writers : (N,) ndarray of str
        The writer of the known side.
    words : (N,) ndarray
        The amount of writing on the shorter side.
    is_whole : (N,) ndarray of bool
        Whether neither side is a cut.
    is_unfamiliar : (N,) ndarray of bool
        Whether either side is unlike the population.
    """

    features: np.ndarray
    is_same: np.ndarray
    writers: np.ndarray
    words: np.ndarray
    is_whole: np.ndarray
    is_unfamiliar: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence[Trials]) -> Trials:
        """Put several sets of trials end to end."""
        columns = {
            field.name: np.concatenate([getattr(part, field.name) for part in parts])
            for field in fields(cls)
        }
        return cls(**columns)

    def by_amount(self, scores: np.ndarray, ratios: np.ndarray) -> dict[str, np.ndarray]:
        """Group the trials by their amount of writing, as `rex.evidence.validation` takes them.

        Parameters
        ----------
        scores, ratios : (N,) ndarray
            Each trial's log10 ratio, before and after it is bounded.

        Returns
        -------
        groups : dict of ndarray of TRIAL
            By the keys of AMOUNTS.
        """
        _, writer_indices = np.unique(self.writers, return_inverse=True)
        table = trial_table(writer_indices, self.is_same, scores, ratios)
        amounts = amount_index(self.words)
        return {name: table[amounts == index] for index, name in enumerate(AMOUNTS)}


class _Side(NamedTuple):
    """The known or the questioned side of some trials."""

    writing: Writing
    members: list[int]  # the indices of the members that it was taken from
    is_cut: bool = False


def make_trials(
    members: Sequence[Member], space: Arrays, is_unfamiliar: np.ndarray | None = None
) -> Trials:
    """Pair known and questioned samples among a group of labelled documents.

    Each document and each cut is questioned. The known writing is a document, one of its cuts, or
    several documents of one writer. The two sides never come from one page.

    Parameters
    ----------
    members : sequence of Member
        M documents.
    space : dict of ndarray
        The statistics of a population, which should hold none of these writers.
    is_unfamiliar : (M,) ndarray of bool, optional
        Whether each member is unlike that population. By default, none is.
    """
    if is_unfamiliar is None:
        is_unfamiliar = np.zeros(len(members), bool)
    names, writers = np.unique([member.writer for member in members], return_inverse=True)
    shares_page = _shared_pages(members, writers)
    random = np.random.default_rng(0)
    known = _known_sides(members, writers, shares_page, random)
    questioned = _questioned_sides(members)
    known_members = np.array([side.members[0] for side in known])
    questioned_members = np.array([side.members[0] for side in questioned])

    # These have a row for each known side, and a column for each questioned side.
    touched_members = np.array([shares_page[side.members].any(axis=0) for side in known])
    is_allowed = ~touched_members[:, questioned_members]
    is_same = writers[known_members, None] == writers[questioned_members]
    is_whole = np.logical_and.outer(
        [not side.is_cut for side in known], [not side.is_cut for side in questioned]
    )
    features = trial_features(
        space, [side.writing for side in known], [side.writing for side in questioned]
    )

    drawn_pairs = []
    for same, whole in product((False, True), repeat=2):
        pairs = np.flatnonzero(is_allowed & (is_same == same) & (is_whole == whole))
        drawn_pairs.append(random.permutation(pairs)[:MAX_TRIALS])
    rows, columns = np.divmod(np.concatenate(drawn_pairs), len(questioned))

    known_words = np.array([side.writing.words for side in known])
    questioned_words = np.array([side.writing.words for side in questioned])
    return Trials(
        features=features[rows, columns],
        is_same=is_same[rows, columns],
        writers=names[writers[known_members[rows]]],
        words=np.minimum(known_words[rows], questioned_words[columns]),
        is_whole=is_whole[rows, columns],
        is_unfamiliar=(
            is_unfamiliar[known_members[rows]] | is_unfamiliar[questioned_members[columns]]
        ),
    )


def split_by_writer(members: Sequence[Member], fold_count: int) -> list[list[Member]]:
    """Deal whole writers out into folds, starting with those who have the most documents."""
    members_by_writer: dict[str, list[Member]] = {}
    for member in members:
        members_by_writer.setdefault(member.writer, []).append(member)
    folds: list[list[Member]] = [[] for _ in range(fold_count)]
    for rank, documents in enumerate(sorted(members_by_writer.values(), key=len, reverse=True)):
        folds[rank % fold_count] += documents
    return folds


def _questioned_sides(members: Sequence[Member]) -> list[_Side]:
    sides = []
    for index, member in enumerate(members):
        sides.append(_Side(member.whole, [index]))
        sides += [_Side(cut, [index], is_cut=True) for cut in member.cuts]
    return sides


def _known_sides(
    members: Sequence[Member],
    writers: np.ndarray,
    shares_page: np.ndarray,
    random: np.random.Generator,
) -> list[_Side]:
    sides = []
    for index, member in enumerate(members):
        sides.append(_Side(member.whole, [index]))
        if member.cuts:  # The members take turns at each length of cut.
            sides.append(_Side(member.cuts[index % len(member.cuts)], [index], is_cut=True))
        same_writer = np.flatnonzero(writers == writers[index])
        if len(same_writer) > 2 and index in same_writer[:POOLED_PER_WRITER]:
            # One of the writer's documents is left over, to be questioned.
            drawn = random.permutation(same_writer)[: min(len(same_writer) - 1, MAX_POOLED)]
            # Where a page was cut into lines, its lines are pooled instead.
            on_same_page = np.flatnonzero(shares_page[index])
            pooled = (on_same_page if len(on_same_page) > 2 else drawn).tolist()
            sides.append(_Side(pool_samples([members[other].whole for other in pooled]), pooled))
    return sides


def _shared_pages(members: Sequence[Member], writers: np.ndarray) -> np.ndarray:
    """Return an (M, M) mask of the members that are of one page, by their keys or as two scans."""
    shares_page = np.eye(len(members), dtype=bool)
    for first, second in np.argwhere(np.triu(writers[:, None] == writers, 1)):
        if _is_one_page(members[first], members[second]):
            shares_page[first, second] = shares_page[second, first] = True
    return shares_page


def _is_one_page(first: Member, second: Member) -> bool:
    if first.page == second.page:
        return True
    amounts_agree = abs(np.log(first.whole.words / second.whole.words)) < MAX_LOG_WORDS_RATIO
    return amounts_agree and first.whole.is_same_page(second.whole)
