"""Rebuild the shipped model: `python -m rex.writers.fitting FOLDER...`.

Each folder holds pages, and a `labels.csv` with the columns `file` and `writer`.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from rex.description import find_page_ink
from rex.ink.contours import Contours
from rex.ink.decode import Page, read_page
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.writers.model import PATH, Model
from rex.writers.vectors import principal, sums_by
from rex.writers.vocabulary import FAMILIES, VIEWS, Codebook, Family

POINTS_TO_A_SET = 30_000  # so that each script counts the same
WHITENING = 0.25  # the power of each variance that a point's numbers are divided by
NUISANCES = 40  # directions in each view
SHRUNK = 0.6  # of its size: the page as a coarser scan


@dataclass(frozen=True)
class Sample:
    writer: str
    contours: Contours
    changed: list[Contours]  # the same page, at another resolution or with another pen


def read_set(folder: Path) -> list[Sample]:
    def read(numbered: tuple[int, dict[str, str]]) -> Sample:
        number, row = numbered
        image = read_page(folder / row["file"]).image
        ink, _ = find_page_ink(Page(image, None, 1))
        smaller = (round(image.width * SHRUNK), round(image.height * SHRUNK))
        changed = []
        if ink.size > 12:  # px. Smaller writing does not survive either change.
            coarse = image.resize(smaller, Image.Resampling.BOX)
            other = image.filter(ImageFilter.MinFilter(3)) if number % 2 else coarse
            changed = [find_page_ink(Page(other, None, 1))[0].contours]
        return Sample(row["writer"], ink.contours, changed)

    return list(in_parallel(read, enumerate(read_label_rows(folder))))


def fit(sets: list[list[Sample]]) -> Model:
    books = {name: _codebook(family, sets) for name, family in FAMILIES.items()}
    model, pooled, moves = Model(books, np.empty(0), np.empty(0)), [], []
    for samples in sets:
        vectors = np.array(list(in_parallel(model.pool, (own.contours for own in samples))))
        names, writer = np.unique([own.writer for own in samples], return_inverse=True)
        means = sums_by(vectors, writer, len(names)) / np.bincount(writer)[:, None]
        moves += list(vectors - means[writer])
        for sample, vector in zip(samples, vectors, strict=True):
            moves += [model.pool(changed) - vector for changed in sample.changed]
        pooled.append(vectors.mean(axis=0))
    ways = []
    for view in VIEWS:
        squares, directions = principal(np.array(moves, np.float32)[:, view], NUISANCES)
        # Scaled so that `steadied` brings each direction down to the spread of the last.
        ways.append((directions * np.sqrt(1 - np.sqrt(squares[-1] / squares))).T)
    model = replace(model, nuisance=np.hstack(ways))
    return replace(model, mean=model.steadied(np.mean(pooled, axis=0)))


def _codebook(family: Family, sets: list[list[Sample]]) -> Codebook:
    from sklearn.cluster import KMeans

    random, looks = np.random.default_rng(0), []
    for samples in sets:
        for sample in samples:
            at = random.integers(len(sample.contours.points), size=POINTS_TO_A_SET // len(samples))
            looks.append(family.look(sample.contours, np.sort(at)))
    every = np.concatenate(looks)
    variances, directions = np.linalg.eigh(np.cov(every.T))
    kept = slice(-family.numbers, None)
    projection = (directions[:, kept] / variances[kept] ** WHITENING).astype(np.float32)
    means = KMeans(family.shapes, n_init=1, max_iter=50, random_state=0).fit(every @ projection)
    return Codebook(projection, means.cluster_centers_)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=PATH)
    options = parser.parse_args()
    fit([read_set(folder) for folder in options.folders]).save(options.output)
