"""Synthetic signatures, in memory and as files."""

import numpy as np
from PIL import Image

from benchmarks.synthetic_signatures import recording, samples
from rex.signatures.signature import Signature


def signature(kind, writer, attempt, forged=False):
    """Return a signature of the kind "pen" or "scan"."""
    recorded = Signature(f"{writer}-{attempt}", recording(writer, attempt, forged))
    return recorded if kind == "pen" else Signature(recorded.name, recorded.image)


def save(path, writer, attempt, forged=False):
    """Save pen data if the path ends in .csv, and otherwise an image. Return the path."""
    if path.suffix == ".csv":
        rows = samples(writer, attempt, forged)
        np.savetxt(path, rows, "%.4f", ",", header="x,y,time,pressure", comments="")
    else:
        Image.fromarray(signature("scan", writer, attempt, forged).image).save(path)
    return path
