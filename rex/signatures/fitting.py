"""Rebuild the shipped model: `python -m rex.signatures.fitting FOLDER...`.

Each folder has a `labels.csv` of `file`, `writer` and `kind`. It takes two or more sets of scans,
and two or more of pen data. Ratios are calibrated on scores from weights that were fitted without
the set that they score, and the error rates of those scores are printed.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rex.evidence import rates
from rex.evidence.calibration import balanced, fit_logistic
from rex.evidence.validation import RATES, measured, trial_table
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.signatures.evaluation import Sample, Trial, trials
from rex.signatures.fusion import COUNTS, Known
from rex.signatures.layouts import Origin
from rex.signatures.methods import PATH, PUBLISHED
from rex.signatures.scanned import decision_tree, graphometric, optical_flow
from rex.signatures.signature import Signature, read_signature

PENALTY = 0.004
EVERY = 2  # of the questioned signatures is enough for the published methods

Model = dict[str, np.ndarray]


@dataclass(frozen=True)
class Table:
    """A row to each questioned signature."""

    values: list[Any]
    kinds: np.ndarray
    sets: np.ndarray

    def fitted(self, rows: np.ndarray, among: np.ndarray, penalty: float) -> np.ndarray:
        truth = self.kinds[among] == "genuine"
        return fit_logistic(rows[among], truth, balanced(truth, self.sets[among]), penalty)


def read_set(folder: Path) -> list[Trial]:
    rows = sorted(read_label_rows(folder), key=lambda row: row["file"])
    return trials(
        [
            Sample(
                Origin(own["writer"], own["kind"]), partial(read_signature, folder / own["file"])
            )
            for own in rows
        ]
    )


def fit(kind: str, sets: dict[str, list[Trial]]) -> Model:
    every = [(number, trial) for number, own in enumerate(sets.values()) for trial in own]

    def prepared(signature: Signature) -> Any:
        return signature.motion(True) if kind == "pen" else signature.scan

    def enrolled(trial: Trial) -> Known:
        return Known(kind, [prepared(own.read()) for own in trial.known], model)

    model: Model = {f"{kind}_writers": np.array(len(every))}
    variation = [
        (np.mean(own.own, axis=0), own.traits.std(axis=0))
        for own in in_parallel(enrolled, (own for _, own in every))
    ]
    model[f"{kind}_usual"] = np.nanmedian([own for own, _ in variation], axis=0)
    model[f"{kind}_traits"] = np.nanmedian([own for _, own in variation], axis=0) + 0.01

    def features(trial: Trial) -> Callable[[Signature], Any]:
        whole = enrolled(trial)
        fewer = [Known(kind, whole.samples[:count], model, whole.pairs) for count in COUNTS]

        def of(signature: Signature) -> list[np.ndarray]:
            matches = whole.compare(sample := prepared(signature)).matches
            return [own.compare(sample, matches[: len(own.samples)]).features for own in fewer]

        return of

    table = _table(every, features, 1)
    for at, count in enumerate(COUNTS):
        rows, scores = np.array([own[at] for own in table.values]), np.empty(len(table.sets))
        model[f"{kind}_weights_{count}"] = table.fitted(rows, table.sets >= 0, PENALTY)
        model[f"{kind}_typical_{count}"] = np.median(rows[table.kinds == "genuine"], axis=0)
        for number in range(len(sets)):
            weights, own = table.fitted(rows, table.sets != number, PENALTY), table.sets == number
            scores[own] = rows[own] @ weights[:-1] + weights[-1]
        model |= _calibrated(table, scores, f"{kind}_{count}", list(sets))
    for name, method in PUBLISHED.items():
        if method.kind == kind:
            model |= _published(name, every, list(sets))
    return model


def _published(name: str, every: list[tuple[int, Trial]], sets: list[str]) -> Model:
    module = PUBLISHED[name].module
    enrol = module.enrol if hasattr(module, "enrol") else module.rows_against
    table = _table(every, lambda trial: enrol([own.read() for own in trial.known]), EVERY)
    if hasattr(module, "enrol"):
        return _calibrated(table, np.array(table.values), name, sets)
    train, scores = {optical_flow: _tree, graphometric: _network}[module], np.empty(len(table.sets))
    for number in range(len(sets)):
        model = train(table, table.sets != number)
        for at in np.flatnonzero(table.sets == number):
            scores[at] = module.score(table.values[at], model)
    return train(table, table.sets >= 0) | _calibrated(table, scores, name, sets)


def _table(
    every: list[tuple[int, Trial]],
    enrol: Callable[[Trial], Callable[[Signature], Any]],
    stride: int,
) -> Table:
    def rows(numbered: tuple[int, Trial]) -> list[tuple[Any, str, int]]:
        number, trial = numbered
        of = enrol(trial)
        asked = trial.questioned[::stride]
        return [(of(sample.read()), kind, number) for kind, sample in asked if kind != "disguised"]

    values, kinds, sets = zip(
        *(row for own in in_parallel(rows, every) for row in own), strict=True
    )
    return Table(list(values), np.array(kinds), np.array(sets))


def _calibrated(table: Table, scores: np.ndarray, title: str, sets: list[str]) -> Model:
    """Also the error rates against skilled forgeries, which a report quotes."""
    line = table.fitted(scores[:, None], table.kinds != "random", 1e-4)
    for number, name in enumerate(sets):
        own = (scores * line[0] + line[1])[table.sets == number]
        genuine, forged, random = (
            own[table.kinds[table.sets == number] == kind]
            for kind in ("genuine", "forged", "random")
        )
        errors = [rates.equal_error_rate(genuine, false) for false in (forged, random)]
        print(
            f"{title}, {name}: EER {errors[0]:.1f} ({errors[1]:.1f}), "
            f"Cllr {rates.cllr(genuine, forged):.2f}"
        )
    skilled = table.kinds != "random"
    ratios = scores[skilled] * line[0] + line[1]
    found = measured(trial_table(0, table.kinds[skilled] == "genuine", ratios, ratios))
    return {f"{title}_calibration": line, f"{title}_rates": np.array([found[own] for own in RATES])}


def _pairs(table: Table, among: np.ndarray, false: str) -> tuple[np.ndarray, np.ndarray]:
    chosen = np.flatnonzero(among & np.isin(table.kinds, ("genuine", false)))
    truth = np.repeat(table.kinds[chosen] == "genuine", [len(table.values[at]) for at in chosen])
    return np.concatenate([table.values[at] for at in chosen]), truth


def _tree(table: Table, among: np.ndarray) -> Model:
    rows, truth = _pairs(table, among, "forged")
    weights = balanced(truth, np.zeros(len(truth), int))
    return {"flow_tree": decision_tree.grow(rows, truth, weights, optical_flow.RULES)}


def _network(table: Table, among: np.ndarray) -> Model:
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier([graphometric.HIDDEN], "tanh", alpha=3, max_iter=500, random_state=0)
    network.fit(*_pairs(table, among, "random"))
    hidden, output = (
        np.vstack(own) for own in zip(network.coefs_, network.intercepts_, strict=True)
    )
    return {
        "network_hidden": hidden.astype(np.float32),
        "network_output": output.astype(np.float32),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    found = {f"{own.parent.name}/{own.name}": read_set(own) for own in parser.parse_args().folders}
    whole: Model = {}
    for form in ("pen", "scan"):
        whole |= fit(
            form, {name: own for name, own in found.items() if own[0].known[0].read().kind == form}
        )
    np.savez(PATH, allow_pickle=False, **whole)
