"""Rebuild the shipped model: `python -m rex.signatures.fitting FOLDER...`.

Each folder has a `labels.csv` of `file`, `writer` and `kind`. It takes two or more sets of scans,
and two or more of pen data. Ratios are calibrated on scores from weights that were fitted without
the set that they score, and the error rates of those scores are printed.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rex.evidence import rates
from rex.evidence.calibration import balanced_weights, fit_logistic
from rex.evidence.validation import METRIC_LABELS, performance_metrics, trial_table
from rex.labelled import read_label_rows
from rex.parallel import in_parallel
from rex.signatures.evaluation import Sample, Trial, trials
from rex.signatures.file_labels import Origin
from rex.signatures.fusion import FITTED_COUNTS, Prepared, WriterModel
from rex.signatures.methods import PATH, PUBLISHED
from rex.signatures.scanned import decision_tree, graphometric, optical_flow
from rex.signatures.signature import Signature, read_signature

FUSION_PENALTY = 0.004  # on the weights of the logistic regression
CALIBRATION_PENALTY = 1e-4
TRAIT_SPREAD_FLOOR = 0.01  # It is added to each trait's usual deviation, so that none is zero.
PUBLISHED_STRIDE = 2  # Every second questioned signature is enough for the published methods.

type Arrays = dict[str, np.ndarray]
type Datasets = dict[str, list[Trial]]  # by name
type Extractor = Callable[[Signature], Any]  # gives a questioned signature's features or score


@dataclass(frozen=True)
class HeldOut:
    """The errors on one set, by weights that were fitted on the other sets."""

    skilled_eer: float  # per cent
    random_eer: float  # per cent
    cllr: float  # against skilled forgeries


@dataclass
class Fit:
    """Arrays for the shipped model, and the errors by the name of a calibration and of a set."""

    arrays: Arrays = field(default_factory=dict)
    held_out: dict[tuple[str, str], HeldOut] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """What a method extracted, with a row to each questioned signature."""

    values: list[Any]
    kinds: np.ndarray  # genuine, forged or random
    sets: np.ndarray  # indices into `set_names`
    set_names: list[str]

    @property
    def all_rows(self) -> np.ndarray:
        """A mask that selects every row."""
        return np.ones(len(self.sets), bool)

    def regress(self, features: np.ndarray, training: np.ndarray, penalty: float) -> np.ndarray:
        """Fit a logistic regression for "genuine" on a mask of the rows of `features`.

        Classes and sets are balanced. The result has a weight to each column, and a constant last.
        """
        truth = self.kinds[training] == "genuine"
        weights = balanced_weights(truth, self.sets[training])
        return fit_logistic(features[training], truth, weights, penalty)


def read_set(folder: Path) -> list[Trial]:
    """Make the trials of a labelled folder, without reading its signatures yet."""
    samples = []
    for row in sorted(read_label_rows(folder), key=lambda row: row["file"]):
        origin = Origin(row["writer"], row["kind"])
        samples.append(Sample(origin, partial(read_signature, folder / row["file"])))
    return trials(samples)


def fit(kind: str, datasets: Datasets) -> Arrays:
    """Fit and calibrate every method for "scan" or for "pen", and print the held-out errors."""
    fits = [fit_fusion(kind, datasets)]
    for name, method in PUBLISHED.items():
        if method.kind == kind:
            fits.append(_fit_published(name, datasets))
    arrays: Arrays = {}
    for method_fit in fits:
        arrays |= method_fit.arrays
        for (name, dataset), errors in method_fit.held_out.items():
            print(
                f"{name}, {dataset}: EER {errors.skilled_eer:.1f} ({errors.random_eer:.1f}), "
                f"Cllr {errors.cllr:.2f}"
            )
    return arrays


def fit_fusion(kind: str, datasets: Datasets) -> Fit:
    """Fit the default method by logistic regression, and calibrate it leaving one set out.

    Parameters
    ----------
    kind : {"scan", "pen"}
    datasets : dict of list of Trial
        Two or more sets of that kind, by name.

    Returns
    -------
    Fit
        There is a calibration for each of `FITTED_COUNTS`, with a name such as "scan_5".
    """
    result = Fit()
    arrays = result.arrays

    def prepare(signature: Signature) -> Prepared:
        return signature.motion(with_pressure=True) if kind == "pen" else signature.scan

    def model_of(trial: Trial) -> WriterModel:
        return WriterModel(kind, [prepare(sample.read()) for sample in trial.known], arrays)

    def enrol(trial: Trial) -> Extractor:
        writer = model_of(trial)
        by_count = [
            WriterModel(kind, writer.samples[:count], arrays, writer.match_cache)
            for count in FITTED_COUNTS
        ]

        def features_by_count(signature: Signature) -> list[np.ndarray]:
            sample = prepare(signature)
            matches = writer.compare(sample).matches
            return [
                fewer.compare(sample, matches[: len(fewer.samples)]).features for fewer in by_count
            ]

        return features_by_count

    # A comparison needs the variation of a usual writer, so that comes first.
    all_trials = [trial for dataset in datasets.values() for trial in dataset]
    distances = []
    trait_spreads = []
    for writer in in_parallel(model_of, all_trials):
        distances.append(np.mean(writer.within_distances, axis=0))
        trait_spreads.append(writer.traits.std(axis=0))
    arrays[f"{kind}_writers"] = np.array(len(all_trials))
    arrays[f"{kind}_usual"] = np.nanmedian(distances, axis=0)
    arrays[f"{kind}_traits"] = np.nanmedian(trait_spreads, axis=0) + TRAIT_SPREAD_FLOOR

    table = _tabulate(datasets, enrol, stride=1)
    for index, count in enumerate(FITTED_COUNTS):
        features = np.array([by_count[index] for by_count in table.values])
        arrays[f"{kind}_weights_{count}"] = table.regress(features, table.all_rows, FUSION_PENALTY)
        arrays[f"{kind}_typical_{count}"] = np.median(features[table.kinds == "genuine"], axis=0)
        scores = np.empty(len(features))
        for number in range(len(datasets)):
            held_out = table.sets == number
            weights = table.regress(features, ~held_out, FUSION_PENALTY)
            scores[held_out] = features[held_out] @ weights[:-1] + weights[-1]
        _add_calibration(result, f"{kind}_{count}", table, scores)
    return result


def _fit_published(name: str, datasets: Datasets) -> Fit:
    """Calibrate a published method, and fit its classifier if it has one."""
    method = PUBLISHED[name]
    module = method.module

    def enrol(trial: Trial) -> Extractor:
        known = [sample.read() for sample in trial.known]
        return module.pair_features(known) if method.has_classifier else module.enrol(known)

    table = _tabulate(datasets, enrol, PUBLISHED_STRIDE)
    result = Fit()
    if method.has_classifier:
        train = {optical_flow: _train_tree, graphometric: _train_network}[module]
        scores = np.empty(len(table.values))
        for number in range(len(datasets)):
            classifier = train(table, table.sets != number)
            for row in np.flatnonzero(table.sets == number):
                scores[row] = module.score(table.values[row], classifier)
        result.arrays |= train(table, table.all_rows)
    else:
        scores = np.array(table.values)
    _add_calibration(result, name, table, scores)
    return result


def _tabulate(datasets: Datasets, enrol: Callable[[Trial], Extractor], stride: int) -> Table:
    """Run a method on every `stride`-th questioned signature that is not disguised."""

    def run(trial: Trial) -> list[tuple[str, Any]]:
        extract = enrol(trial)
        questioned = trial.questioned[::stride]
        return [
            (kind, extract(sample.read())) for kind, sample in questioned if kind != "disguised"
        ]

    values = []
    kinds = []
    sets = []
    for number, dataset in enumerate(datasets.values()):
        for rows in in_parallel(run, dataset):
            for kind, value in rows:
                values.append(value)
                kinds.append(kind)
                sets.append(number)
    return Table(values, np.array(kinds), np.array(sets), list(datasets))


def _add_calibration(result: Fit, name: str, table: Table, scores: np.ndarray) -> None:
    """Calibrate held-out scores against skilled forgeries, and add the errors to `result` too.

    The rates over all sets are shipped, since a report quotes them.
    """
    skilled = table.kinds != "random"
    calibration = table.regress(scores[:, None], skilled, CALIBRATION_PENALTY)
    slope, intercept = calibration
    ratios = scores * slope + intercept
    for number, dataset in enumerate(table.set_names):
        in_set = table.sets == number
        genuine = ratios[in_set & (table.kinds == "genuine")]
        forged = ratios[in_set & (table.kinds == "forged")]
        random = ratios[in_set & (table.kinds == "random")]
        result.held_out[name, dataset] = HeldOut(
            skilled_eer=rates.equal_error_rate(genuine, forged),
            random_eer=rates.equal_error_rate(genuine, random),
            cllr=rates.cllr(genuine, forged),
        )
    truth = table.kinds[skilled] == "genuine"
    pooled = performance_metrics(trial_table(0, truth, ratios[skilled], ratios[skilled]))
    result.arrays[f"{name}_calibration"] = calibration
    result.arrays[f"{name}_rates"] = np.array([pooled[rate] for rate in METRIC_LABELS])


def _training_pairs(
    table: Table, training: np.ndarray, forgery_kind: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features of each pair of a questioned and a known signature, and its truth."""
    rows = np.flatnonzero(training & np.isin(table.kinds, ("genuine", forgery_kind)))
    blocks = [table.values[row] for row in rows]
    truth = np.repeat(table.kinds[rows] == "genuine", [len(block) for block in blocks])
    return np.concatenate(blocks), truth


def _train_tree(table: Table, training: np.ndarray) -> Arrays:
    features, truth = _training_pairs(table, training, "forged")
    weights = balanced_weights(truth, np.zeros(len(truth), int))
    return {"flow_tree": decision_tree.grow(features, truth, weights, optical_flow.TREE_RULES)}


def _train_network(table: Table, training: np.ndarray) -> Arrays:
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(
        [graphometric.HIDDEN_UNITS], "tanh", alpha=3, max_iter=500, random_state=0
    )
    network.fit(*_training_pairs(table, training, "random"))
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    hidden, output = (np.vstack(layer).astype(np.float32) for layer in layers)
    return {"network_hidden": hidden, "network_output": output}


def main() -> None:
    """Fit on the folders of the command line, and overwrite the shipped model."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    by_kind: dict[str, Datasets] = {"pen": {}, "scan": {}}
    for folder in parser.parse_args().folders:
        dataset = read_set(folder)
        kind = dataset[0].known[0].read().kind
        if kind in by_kind:
            by_kind[kind][f"{folder.parent.name}/{folder.name}"] = dataset
    arrays: Arrays = {}
    for kind, datasets in by_kind.items():
        arrays |= fit(kind, datasets)
    np.savez(PATH, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
