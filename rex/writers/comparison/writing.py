"""A sample of handwriting, measured for comparison, and shorter samples that are cut from it."""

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
from rex.writers.embedding.handprint import (
    HALF_RELIABLE_POINTS,
    Handprint,
    handprint_of,
    record_of,
)

POINTS_PER_WORD = 450  # points of contour in an average word of the IAM sample
CUT_WORDS = (2, 4, 8, 16, 32)  # the lengths of the shorter samples that are cut from a page
MAX_CUT_SHARE = 0.7  # of the page's writing, that a cut may hold
CUT_ASPECT = 8  # how much further a cut reaches along its line than across it


@dataclass(frozen=True)
class Writing:
    """A measured sample of handwriting. It is opaque: compare it with `rex.Comparer`.

    Attributes
    ----------
    name : str
        What warnings call it.
    method : str
        The method of comparison that it was measured for.
    vectors : (3, D) ndarray
        That method's measurements of the whole, and of its two halves.
    words : float
        The amount of writing, by the length of its contour. It is 0 if there is too little.
    values : dict
        Each descriptor's value, by name.
    handprint : Handprint or None
        A cut has none.
    page : int
        The page that `values` and `handprint` come from.
    pages : sequence of Writing
        Each page by itself, if the sample was read from a file.
    """

    name: str
    method: str
    vectors: np.ndarray
    words: float
    values: dict[str, float | None] = field(default_factory=dict)
    handprint: Handprint | None = None
    page: int = 1
    pages: Sequence[Writing] = ()

    @property
    def record(self) -> np.ndarray:
        """The handprint, unpacked as one RECORD."""
        assert self.handprint
        return record_of(self.handprint)

    def is_same_page(self, other: Writing) -> bool:
        """Tell whether the two handprints come from one page."""
        return same_page(self.record["landmarks"], other.record["landmarks"])

    def pages_in(self, other: Writing) -> list[bool]:
        """Tell whether each of its pages is one of the other's, or a second scan of one."""
        other_pages = other.pages or [other]
        return [any(map(page.is_same_page, other_pages)) for page in self.pages or [self]]


def read_writing(
    source: str | os.PathLike[str] | np.ndarray,
    page: int | None = None,
    box: Box = WHOLE_PAGE,
    method: str = DEFAULT,
    name: str | None = None,
) -> Writing:
    """Read and measure a sample of handwriting, for `rex.Comparer`.

    Parameters
    ----------
    source : path or (height, width) ndarray of uint8
    page : int, optional
        From 1. By default, every page of the file is read, and together they are one sample.
    box : Box
        The part of each page to read: left, top, right and bottom, as shares of the page.
    method : {"shapes", "grid"}
        The method of comparison.
    name : str, optional
        What warnings and errors call the sample. By default, it is the path.

    Returns
    -------
    writing : Writing
        Blank pages are left out. If all are blank, its `words` is 0.

    Raises
    ------
    InputError
        If the file cannot be read. The message names it.
    """
    is_array = isinstance(source, np.ndarray)
    name = name or ("an array" if is_array else str(source))
    method_named(method)  # An unknown method is refused before anything is read.
    pages = []
    with about(name):
        if page:
            page_numbers = [page]
        elif is_array:
            page_numbers = [1]
        else:
            page_numbers = list(range(1, count_pages(Path(str(source))) + 1))
        for number in page_numbers:
            with suppress(NoHandwritingError):
                writing, _ = measure_writing(
                    load_page(source, number), validate_box(box), method, name
                )
                pages.append(replace(writing, page=number))
    return _join_pages(pages, method, name)


def measure_writing(
    page: Page, box: Box, method: str, name: str, dpi: float | None = None
) -> tuple[Writing, Ink]:
    """Find the ink in a box of a decoded page, and return its measurements and the ink itself."""
    ink, reduced = find_page_ink(page, box)
    description = describe_ink(ink, reduced, page, box, dpi)
    values = {descriptor: measured.value for descriptor, measured in description.values.items()}
    return writing_from_ink(ink, method, name, values), ink


def writing_from_ink(ink: Ink, method: str, name: str, values: dict[str, float | None]) -> Writing:
    """Measure a page's ink by a method of comparison. `values` are its descriptors."""
    vectors = method_named(method).measure(ink, ink.writing)
    # The default method's first vector is the page's embedding, so that is not computed again.
    embedding = vectors[0] if method == DEFAULT else None
    handprint = handprint_of(ink, np.zeros(ANGLES), vector=embedding)
    words = len(ink.contours.points) / POINTS_PER_WORD
    return Writing(name, method, vectors, words, values, handprint)


def cut_samples(ink: Ink, method: str) -> Iterator[Writing]:
    """Yield a shorter sample of each length in CUT_WORDS that the page has enough writing for.

    A cut is made of whole pieces of ink, from around a random place. The same ink always gives
    the same cuts.
    """
    starts, ends, piece_of_outline = ink.contours.spans.T
    piece_lengths = np.bincount(piece_of_outline, ends - starts, len(ink.components))
    total_length = piece_lengths.sum()
    # A piece lies at the start of its first outline. The last assignment wins, hence the reversal.
    positions = np.full((len(piece_lengths), 2), np.inf)
    positions[piece_of_outline[::-1]] = ink.contours.points[starts[::-1]] * (1, CUT_ASPECT)
    random = np.random.default_rng(int(ends[-1]))
    for words in CUT_WORDS:
        wanted_length = words * POINTS_PER_WORD
        if wanted_length >= MAX_CUT_SHARE * total_length:
            break
        centre = positions[random.choice(len(piece_lengths), p=piece_lengths / total_length)]
        nearest_first = np.argsort(np.hypot(*(positions - centre).T))
        piece_count = np.searchsorted(piece_lengths[nearest_first].cumsum(), wanted_length) + 1
        in_cut = np.zeros(len(piece_lengths), bool)
        in_cut[nearest_first[:piece_count]] = True
        vectors = method_named(method).measure(ink, in_cut).astype(np.float16)
        yield Writing("", method, vectors, piece_lengths[in_cut].sum() / POINTS_PER_WORD)


def pool_samples(samples: Sequence[Writing]) -> Writing:
    """Average several samples of one writer into one. The longer samples count for more."""
    words = np.array([sample.words for sample in samples])
    weights = attenuation(words).astype(np.float32)
    vectors = np.average([sample.vectors for sample in samples], axis=0, weights=weights)
    return Writing("", samples[0].method, vectors, float(words.sum()))


def stack_vectors(samples: Sequence[Writing]) -> np.ndarray:
    """Return the vectors of N samples as one (N, 3, D) array of float32."""
    return np.array([sample.vectors for sample in samples], np.float32)


def attenuation(words: np.ndarray) -> np.ndarray:
    """Estimate how much of a sample's vector is the writer's, and not chance.

    This is the square root of the sample's reliability. Chance multiplies the cosine similarity
    of two samples by the product of their two factors.

    Parameters
    ----------
    words : (N,) ndarray
        The amount of writing in each sample.

    Returns
    -------
    factors : (N,) ndarray
        From 0, for no writing, toward 1.
    """
    return np.sqrt(words / (words + HALF_RELIABLE_POINTS / POINTS_PER_WORD))


def _join_pages(pages: Sequence[Writing], method: str, name: str) -> Writing:
    """Pool the pages of one document. Its descriptors and its handprint are the fullest page's."""
    if not pages:
        return Writing(name, method, np.zeros((3, 0)), 0)
    pooled = pool_samples(pages)
    fullest = max(pages, key=lambda page: page.words)
    return replace(fullest, vectors=pooled.vectors, words=pooled.words, pages=pages)
