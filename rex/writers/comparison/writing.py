"""A sample of handwriting, measured for comparison, and shorter samples cut from it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from rex.boxes import WHOLE_PAGE, Box, validate_box
from rex.description import describe_ink, find_page_ink, load_page
from rex.errors import NoHandwritingError, about
from rex.ink.decode import Page, count_pages
from rex.ink.find import Ink
from rex.instruments.orientation import ANGLES
from rex.writers.comparison.methods import DEFAULT, method_named
from rex.writers.duplicates import same_page
from rex.writers.handprint import HALF_STEADY, RECORD, Handprint, handprint_of

WORD = 450  # points of contour in an average word of the IAM sample
CUTS = (2, 4, 8, 16, 32)  # words
ALONG = 8  # how much further a cut reaches along its line than across it


@dataclass(frozen=True)
class Writing:
    """Opaque: compare it with `rex.Comparer`."""

    name: str
    method: str
    vectors: np.ndarray  # (3, numbers): the whole, and its halves
    words: float  # by the length of its contour; 0 if there is too little to measure
    values: dict[str, float | None] = field(default_factory=dict)  # by descriptor
    handprint: Handprint | None = None  # A cut has none.
    page: int = 1  # that those two are of
    pages: Sequence[Writing] = ()  # each by itself, if it was read from a file

    @property
    def record(self) -> np.ndarray:
        assert self.handprint
        return np.frombuffer(self.handprint.data, RECORD)[0]

    def is_same_page(self, other: Writing) -> bool:
        return same_page(self.record["landmarks"], other.record["landmarks"])

    def pages_in(self, other: Writing) -> list[bool]:
        """Whether each of its pages is one of the other's, or a second scan of one."""
        return [any(map(own.is_same_page, other.pages or [other])) for own in self.pages or [self]]


def read_writing(
    source: str | os.PathLike[str] | np.ndarray,
    page: int | None = None,
    box: Box = WHOLE_PAGE,
    method: str = DEFAULT,
    name: str | None = None,
) -> Writing:
    """A page or a part of one; by default, every page of the file as one sample.

    Raises an `InputError` that names a file that cannot be read."""
    array = isinstance(source, np.ndarray)
    name, pages = name or ("an array" if array else str(source)), []
    method_named(method)
    with about(name):
        count = 1 if page or array else count_pages(Path(str(source)))
        for number in [page] if page else range(1, count + 1):
            with suppress(NoHandwritingError):
                found, _ = writing_on(load_page(source, number), validate_box(box), method, name)
                pages.append(replace(found, page=number))
    return joined(pages, method, name)


def joined(pages: Sequence[Writing], method: str, name: str) -> Writing:
    """The pages of one document. Its descriptors and its handprint are those of the fullest."""
    if not pages:
        return Writing(name, method, np.zeros((3, 0)), 0)
    both = pooled(pages)
    fullest = max(pages, key=lambda own: own.words)
    return replace(fullest, vectors=both.vectors, words=both.words, pages=pages)


def writing_on(
    page: Page, box: Box, method: str, name: str, dpi: float | None = None
) -> tuple[Writing, Ink]:
    ink, reduced = find_page_ink(page, box)
    values = describe_ink(ink, reduced, page, box, dpi).values
    return writing_of(ink, method, name, {key: own.value for key, own in values.items()}), ink


def writing_of(ink: Ink, method: str, name: str, values: dict[str, float | None]) -> Writing:
    vectors = method_named(method).measure(ink, ink.writing)
    handprint = handprint_of(
        ink, np.zeros(ANGLES), vector=vectors[0] if method == DEFAULT else None
    )
    return Writing(name, method, vectors, len(ink.contours.points) / WORD, values, handprint)


def cuts_of(ink: Ink, method: str) -> Iterator[Writing]:
    """Whole pieces of ink, from around a random place."""
    first, end, piece = ink.contours.spans.T
    lengths, random = (
        np.bincount(piece, end - first, len(ink.components)),
        np.random.default_rng(int(end[-1])),
    )
    places = np.full((len(lengths), 2), np.inf)
    places[piece[::-1]] = ink.contours.points[first[::-1]] * (1, ALONG)
    for words in CUTS:
        if words * WORD < 0.7 * lengths.sum():
            middle = places[random.choice(len(lengths), p=lengths / lengths.sum())]
            order, chosen = np.argsort(np.hypot(*(places - middle).T)), np.zeros(len(lengths), bool)
            chosen[order[: np.searchsorted(lengths[order].cumsum(), words * WORD) + 1]] = True
            vectors = method_named(method).measure(ink, chosen)
            yield Writing("", method, vectors.astype(np.float16), lengths[chosen].sum() / WORD)


def pooled(samples: Sequence[Writing]) -> Writing:
    """Several samples of one writer as one. The longer count for more."""
    words = np.array([own.words for own in samples])
    vectors = np.average([own.vectors for own in samples], 0, steadiness(words).astype("f"))
    return Writing("", samples[0].method, vectors, float(words.sum()))


def steadiness(words: np.ndarray) -> np.ndarray:
    """From 0 to 1: how much of a vector is the writer's, and not chance."""
    return np.sqrt(words / (words + HALF_STEADY / WORD))
