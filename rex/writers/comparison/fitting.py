"""Rebuild the built-in calibrations: `python -m rex.writers.comparison.fitting FOLDER...`.

Each folder has a `labels.csv` of `file` and `writer`. Rarities are taken from the first. Every
page is also used turned by a quarter and by a half: real differences between writers, in a script
that the reference has never seen. That is what keeps it modest about scripts that it does not know.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from rex.boxes import WHOLE_PAGE
from rex.ink.contours import Contours
from rex.ink.decode import read_page
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.writers.comparison import calibrating
from rex.writers.comparison.methods import DEFAULT, METHODS
from rex.writers.comparison.reference import FOLDER, Reference, scores
from rex.writers.comparison.trials import Member, Trials, in_folds
from rex.writers.comparison.writing import cuts_of, writing_of, writing_on

NAME = "the built-in calibration, fitted on IAM, ICFHR 2012, CSAFE, CREMMA and HTRomance"
RARITIES = "the IAM sample"
TURNS = (1j, -1)
PENALTY = 1e-5
# Nothing is known of the case's own population, so it claims no more than "moderate". One pair in
# twenty under one name, across years or within a manuscript, looks wholly unlike.
BOUNDS = (-1.2, 1.9)


def read_set(folder: Path, method: str) -> list[tuple[Member, ...]]:
    """As it is, and then in each turn."""

    def members(numbered: tuple[int, dict[str, str]]) -> list[Member]:
        number, row = numbered
        whole, ink = writing_on(read_page(folder / row["file"]), WHOLE_PAGE, method, "")
        member = partial(Member, f"{folder.name} {row['writer']}", number)
        found = [member(whole, [*cuts_of(ink, method)])]
        for turn in TURNS * (method == DEFAULT):
            points = (ink.contours.points.view(np.complex64) * np.complex64(turn)).view(np.float32)
            turned = replace(ink, contours=Contours(points, ink.contours.spans))
            found.append(member(writing_of(turned, method, "", {}), [*cuts_of(turned, method)]))
        return found

    return list(zip(*in_parallel(members, enumerate(read_label_rows(folder))), strict=True))


def fit(method: str, sets: list[list[tuple[Member, ...]]]) -> Reference:
    plain = [own[0] for own in sets]
    halves = [[one for own in plain for one in in_folds(own, 2)[half]] for half in range(2)]
    found = [calibrating.held_out(in_folds(one, 2), halves) for own in sets for one in own]
    parts, every = [one for own, _ in found for one in own], halves[0] + halves[1]
    arrays = calibrating.line_of(method, parts, PENALTY) | calibrating.space_of(every)
    if method == DEFAULT:
        folded = (in_folds(own, calibrating.FOLDS) for own in plain)
        aided = [one for own in folded for one in calibrating.held_out(own, own)[0]]
        arrays["aided_line"] = calibrating.line_of(method, aided, PENALTY)["line"]
    trials, familiar = Trials.joined(parts), np.concatenate([own for _, own in found])
    tested = scores(method, arrays, trials.features)
    population = calibrating.population_of(NAME, every, trials, tested, BOUNDS, familiar)
    rarities = calibrating.percentiles(plain[0])
    return Reference(
        method, arrays, replace(population, percentiles=rarities, percentiles_of=RARITIES)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    folders = parser.parse_args().folders
    for name in METHODS:
        reference = fit(name, [read_set(folder, name) for folder in folders])
        (FOLDER / f"{name}.npz").write_bytes(reference.as_bytes())
