"""Whose each file is, and of what kind, in public sets of signatures as they are distributed."""

import posixpath
import re
from dataclasses import dataclass

KINDS = ("genuine", "forged", "disguised")
SYNONYMS = {"reference": "genuine", "forgery": "forged", "simulated": "forged", "skilled": "forged"}


def kind_named(typed: str) -> str:
    return SYNONYMS.get(typed.lower(), typed.lower())


@dataclass(frozen=True)
class Origin:
    writer: str
    kind: str
    session: str = ""  # Signatures of one session were written on one day.


def origin_of(name: str) -> Origin | None:
    """From a file's name in CEDAR, BHSig260, SVC2004, or SigComp 2011."""
    stem = posixpath.splitext(posixpath.basename(name))[0].lower()
    if found := re.fullmatch(r"(original|forgeries)_(\d+)_\d+", stem):
        return Origin(found[2], KINDS[found[1] == "forgeries"])
    if found := re.fullmatch(r"([bh]-s-\d+)-([gf])-\d+", stem):
        return Origin(found[1].upper(), KINDS[found[2] == "f"])
    if found := re.fullmatch(r"u(\d+)s(\d+)", stem):
        number = int(found[2])
        return Origin(found[1], KINDS[number > 20], str(1 + (number > 10)) * (number <= 20))
    # The writer's three digits, after any forger's four, and a count on either side.
    pattern = r"(?P<forger>\d{4})?(?P<writer>\d{3})"
    if found := re.fullmatch(rf"{pattern}_\d\d?", stem) or re.fullmatch(rf"\d\d?_{pattern}", stem):
        return Origin(found["writer"], KINDS[bool(found["forger"])])
    return None
