"""Turn a method's score into a likelihood ratio, by the calibration that ships."""

import numpy as np

from rex.signatures.methods import Model


def calibrated(score: float, model: Model, name: str, kind: str) -> float:
    """Apply a logistic calibration, and bound the result.

    Parameters
    ----------
    score : float
    model : mapping
        The fitted numbers.
    name : str
        A published method, or for the default one a kind and a count, such as "scan_5".
    kind : {"scan", "pen"}

    Returns
    -------
    float
        The log10 of the likelihood ratio. The ratio is bounded by the number of writers that the
        calibration was fitted on, since they can support no more.
    """
    bound = np.log10(model[f"{kind}_writers"])
    return float(np.clip(model[f"{name}_calibration"] @ [score, 1], -bound, bound))
