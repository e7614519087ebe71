"""Read the writer and the kind of a signature from its file's name in a public data set."""

import posixpath
import re
from dataclasses import dataclass

KINDS = ("genuine", "forged", "disguised")
SYNONYMS = {"reference": "genuine", "forgery": "forged", "simulated": "forged", "skilled": "forged"}
# SVC2004 numbers a writer's files: ten genuine from one day, ten from another, and then forgeries.
SVC_LAST_OF_FIRST_SESSION = 10
SVC_LAST_GENUINE = 20
# SigComp has the writer's three digits after any forger's four, and a count on either side.
_SIGCOMP = r"(?P<forger>\d{4})?(?P<writer>\d{3})"


def kind_named(typed: str) -> str:
    """Return the one of `KINDS` that a label stands for, or else the label in lower case."""
    return SYNONYMS.get(typed.lower(), typed.lower())


@dataclass(frozen=True)
class Origin:
    """The labels of a signature."""

    writer: str  # whose signature it is, or imitates
    kind: str  # one of KINDS
    session: str = ""  # Signatures of one session were written on one day.


def origin_of(name: str) -> Origin | None:
    """Parse a file's name in CEDAR, BHSig260, SVC2004 or SigComp 2011. Any other gives None."""
    stem = posixpath.splitext(posixpath.basename(name))[0].lower()
    if cedar := re.fullmatch(r"(?P<kind>original|forgeries)_(?P<writer>\d+)_\d+", stem):
        return Origin(cedar["writer"], "forged" if cedar["kind"] == "forgeries" else "genuine")
    if bhsig := re.fullmatch(r"(?P<writer>[bh]-s-\d+)-(?P<kind>[gf])-\d+", stem):
        return Origin(bhsig["writer"].upper(), "forged" if bhsig["kind"] == "f" else "genuine")
    if svc := re.fullmatch(r"u(?P<writer>\d+)s(?P<number>\d+)", stem):
        number = int(svc["number"])
        if number > SVC_LAST_GENUINE:
            return Origin(svc["writer"], "forged")
        return Origin(svc["writer"], "genuine", "2" if number > SVC_LAST_OF_FIRST_SESSION else "1")
    for pattern in (rf"{_SIGCOMP}_\d\d?", rf"\d\d?_{_SIGCOMP}"):
        if sigcomp := re.fullmatch(pattern, stem):
            return Origin(sigcomp["writer"], "forged" if sigcomp["forger"] else "genuine")
    return None
