"""Rebuild the shipped model: `python -m rex.writers.embedding.fitting FOLDER...`.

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
from rex.writers.embedding.codebook import FAMILIES, VIEWS, Codebook, FeatureFamily
from rex.writers.embedding.model import MODEL_PATH, Model
from rex.writers.vectors import principal_axes, sum_by_group

POINTS_PER_SET = 30_000  # that a codebook is fitted on, so that each script counts the same
WHITENING_POWER = 0.25  # of each variance, that a local feature's numbers are divided by
NUISANCE_DIRECTIONS = 40  # in each view
COARSE_SCALE = 0.6  # of a page's size, to imitate a coarser scan
MIN_AUGMENTED_SIZE = 12  # px. Smaller writing survives neither a coarser scan nor a thicker pen.


@dataclass(frozen=True)
class Sample:
    """One labelled page."""

    writer: str
    contours: Contours
    augmented: list[Contours]  # the same page, at another resolution or with another pen


def read_set(folder: Path) -> list[Sample]:
    """Trace the labelled pages of a folder, and an augmented copy of each."""

    def read_sample(numbered_row: tuple[int, dict[str, str]]) -> Sample:
        number, row = numbered_row
        image = read_page(folder / row["file"]).image
        ink, _ = find_page_ink(Page(image, None, 1))
        if ink.size <= MIN_AUGMENTED_SIZE:
            return Sample(row["writer"], ink.contours, [])
        augmented_image = _with_thicker_pen(image) if number % 2 else _as_coarser_scan(image)
        augmented_ink, _ = find_page_ink(Page(augmented_image, None, 1))
        return Sample(row["writer"], ink.contours, [augmented_ink.contours])

    return list(in_parallel(read_sample, enumerate(read_label_rows(folder))))


def fit(sets: list[list[Sample]]) -> Model:
    """Fit the codebooks by PCA and k-means, and then the nuisance projection and the mean.

    Parameters
    ----------
    sets : list of list of Sample
        The pages of each data set. Each set counts the same in the codebooks and in the mean.
    """
    codebooks = {name: _fit_codebook(family, sets) for name, family in FAMILIES.items()}
    model = Model(codebooks, nuisance=np.empty(0), mean=np.empty(0))
    set_means = []
    differences = []
    for samples in sets:
        vectors = np.array(list(in_parallel(model.pool, (sample.contours for sample in samples))))
        set_means.append(vectors.mean(axis=0))
        differences += _nuisance_differences(model, samples, vectors)
    model = replace(model, nuisance=_fit_nuisance(np.array(differences, np.float32)))
    return replace(model, mean=model.remove_nuisance(np.mean(set_means, axis=0)))


def _with_thicker_pen(image: Image.Image) -> Image.Image:
    return image.filter(ImageFilter.MinFilter(3))


def _as_coarser_scan(image: Image.Image) -> Image.Image:
    size = (round(image.width * COARSE_SCALE), round(image.height * COARSE_SCALE))
    return image.resize(size, Image.Resampling.BOX)


def _fit_codebook(family: FeatureFamily, sets: list[list[Sample]]) -> Codebook:
    from sklearn.cluster import KMeans

    random = np.random.default_rng(0)
    features_by_page = []
    for samples in sets:
        points_per_page = POINTS_PER_SET // len(samples)
        for sample in samples:
            indices = random.integers(len(sample.contours.points), size=points_per_page)
            features_by_page.append(family.extract(sample.contours, np.sort(indices)))
    features = np.concatenate(features_by_page)
    variances, axes = np.linalg.eigh(np.cov(features.T))
    largest = slice(-family.dimensions, None)
    projection = (axes[:, largest] / variances[largest] ** WHITENING_POWER).astype(np.float32)
    kmeans = KMeans(family.shape_count, n_init=1, max_iter=50, random_state=0)
    return Codebook(projection, kmeans.fit(features @ projection).cluster_centers_)


def _nuisance_differences(
    model: Model, samples: list[Sample], vectors: np.ndarray
) -> list[np.ndarray]:
    """List how each page differs from its writer's mean, and how its augmented copy differs."""
    names, writers = np.unique([sample.writer for sample in samples], return_inverse=True)
    writer_means = sum_by_group(vectors, writers, len(names)) / np.bincount(writers)[:, None]
    differences = list(vectors - writer_means[writers])
    for sample, vector in zip(samples, vectors, strict=True):
        differences += [model.pool(contours) - vector for contours in sample.augmented]
    return differences


def _fit_nuisance(differences: np.ndarray) -> np.ndarray:
    """Return the principal axes of the differences in each view, side by side, as rows."""
    directions = []
    for view in VIEWS:
        eigenvalues, axes = principal_axes(differences[:, view], NUISANCE_DIRECTIONS)
        # At these lengths, `remove_nuisance` brings each direction down to the spread of the last.
        lengths = np.sqrt(1 - np.sqrt(eigenvalues[-1] / eigenvalues))
        directions.append((axes * lengths).T)
    return np.hstack(directions)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=MODEL_PATH)
    options = parser.parse_args()
    fit([read_set(folder) for folder in options.folders]).save(options.output)
