"""Rebuild the built-in calibrations: `python -m rex.writers.comparison.fitting FOLDER...`.

Each folder has a `labels.csv` of `file` and `writer`. Rarities are taken from the first folder.

For the default method, every page is also used rotated by a quarter turn and by a half. That gives
real differences between writers, in a script that the reference has never seen, and so keeps the
calibration modest about scripts that it does not know.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from rex.boxes import WHOLE_PAGE
from rex.ink.contours import Contours
from rex.ink.decode import read_page
from rex.ink.find import Ink
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.writers.comparison.calibration import (
    MAX_FOLDS,
    describe_population,
    descriptor_percentiles,
    fit_regressions,
    fit_space,
    held_out_trials,
)
from rex.writers.comparison.methods import DEFAULT, METHODS
from rex.writers.comparison.reference import BUILT_IN_FOLDER, Reference, calibrated_scores
from rex.writers.comparison.trials import Member, Trials, split_by_writer
from rex.writers.comparison.writing import cut_samples, measure_writing, writing_from_ink

POPULATION_NAME = "the built-in calibration, fitted on IAM, ICFHR 2012, CSAFE, CREMMA and HTRomance"
RARITIES_NAME = "the IAM sample"
ROTATIONS = (1j, -1)  # a quarter turn and a half turn, as factors of x + iy
PENALTY = 1e-5
# In log10. Nothing is known of the case's own population, so the upper bound claims no more than
# "moderate". One pair in twenty under one name, across years or within a manuscript, looks wholly
# unlike, which sets the lower bound.
BOUNDS = (-1.2, 1.9)

type DataSet = list[tuple[Member, ...]]  # a folder's members upright, and then in each rotation


def read_set(folder: Path, method: str) -> DataSet:
    """Measure the labelled pages of a folder, upright and in each rotation."""
    rotations = ROTATIONS if method == DEFAULT else ()

    def measure_orientations(numbered_row: tuple[int, dict[str, str]]) -> list[Member]:
        number, row = numbered_row
        writer = f"{folder.name} {row['writer']}"
        whole, ink = measure_writing(read_page(folder / row["file"]), WHOLE_PAGE, method, "")
        members = [Member(writer, number, whole, list(cut_samples(ink, method)))]
        for rotation in rotations:
            rotated = _rotate(ink, rotation)
            whole = writing_from_ink(rotated, method, "", {})
            members.append(Member(writer, number, whole, list(cut_samples(rotated, method))))
        return members

    members_by_page = in_parallel(measure_orientations, enumerate(read_label_rows(folder)))
    return list(zip(*members_by_page, strict=True))


def fit(method: str, sets: list[DataSet]) -> Reference:
    """Fit a method's built-in calibration, by two-fold cross-validation over writers."""
    upright_sets = [orientations[0] for orientations in sets]
    first_half: list[Member] = []
    second_half: list[Member] = []
    for members in upright_sets:
        first_fold, second_fold = split_by_writer(members, 2)
        first_half += first_fold
        second_half += second_fold
    all_upright = first_half + second_half

    # Every set, in every orientation, is tested in a space fitted on upright pages alone.
    groups: list[Trials] = []
    familiarities = []
    for members in chain.from_iterable(sets):
        folds = split_by_writer(members, 2)
        fold_trials, familiarity = held_out_trials(folds, [first_half, second_half])
        groups += fold_trials
        familiarities.append(familiarity)

    arrays = fit_regressions(method, groups, PENALTY) | fit_space(all_upright)
    if method == DEFAULT:
        arrays["aided_line"] = _fit_prior(method, upright_sets)
    trials = Trials.concatenate(groups)
    scores = calibrated_scores(method, arrays, trials.features)
    population = describe_population(
        POPULATION_NAME, all_upright, trials, scores, BOUNDS, np.concatenate(familiarities)
    )
    rarities = descriptor_percentiles(upright_sets[0])
    population = replace(population, percentiles=rarities, percentiles_of=RARITIES_NAME)
    return Reference(method, arrays, population)


def _rotate(ink: Ink, rotation: complex) -> Ink:
    """Rotate the contour alone, which is all that the default method measures."""
    points = ink.contours.points.view(np.complex64) * np.complex64(rotation)
    return replace(ink, contours=Contours(points.view(np.float32), ink.contours.spans))


def _fit_prior(method: str, sets: Sequence[Sequence[Member]]) -> np.ndarray:
    """Fit the coefficients that `calibrate` starts from, with each set as its own population."""
    groups: list[Trials] = []
    for members in sets:
        folds = split_by_writer(members, MAX_FOLDS)
        fold_trials, _ = held_out_trials(folds, folds)
        groups += fold_trials
    return fit_regressions(method, groups, PENALTY)["line"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    folders = parser.parse_args().folders
    for name in METHODS:
        reference = fit(name, [read_set(folder, name) for folder in folders])
        (BUILT_IN_FOLDER / f"{name}.npz").write_bytes(reference.as_bytes())
