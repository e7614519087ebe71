"""Two populations side by side: collections, groups within one, or the built-in reference."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, profiles_at
from corpus.documents.fetching import named_in
from corpus.labels.label import clean_column
from corpus.models import Collection
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.instruments.orientation import ANGLES
from rex.populations import reference
from rex.populations.groups import MIN_WRITERS, WriterMeans, difference, mean_profile

MAX_WRITERS, PAGES = 300, 4  # of a group, and of each of those, that give its mean profile


@dataclass(frozen=True)
class Group:
    name: str
    writers: int
    pages: int
    unlabelled: int  # pages, each of which counts as a writer
    of: Callable[[str], WriterMeans]  # by descriptor
    profile: np.ndarray


def group_in(collection: Collection, label: str = "", value: str = "") -> Group:
    catalogue = catalogue_of(collection)
    chosen = Query.parse({f"is.{label}": value} if label else {}).chosen(catalogue)
    rows = np.flatnonzero(chosen & np.isfinite(catalogue.values["slant"]))
    codes = catalogue.labels["writer"].codes[rows]
    writer = (collection.pk << 32) + np.where(codes, codes, len(catalogue) + 1 + rows)
    name, names = f"{label} {value}" if label and value else collection.name, np.unique(writer)
    if len(names) < MIN_WRITERS:
        raise InputError(
            f"A group needs {MIN_WRITERS} or more writers, and {name} has {len(names)}."
        )
    kept = np.isin(writer, np.random.default_rng(0).permutation(names)[:MAX_WRITERS])
    order = np.argsort(writer[kept], kind="stable")
    some = np.flatnonzero(kept)[
        order[
            np.arange(len(order)) - np.searchsorted(writer[kept][order], writer[kept][order])
            < PAGES
        ]
    ]
    profiles = [own or [1 / ANGLES] * ANGLES for own in profiles_at(catalogue, rows[some])]
    profile = mean_profile(writer[some], np.array(profiles))
    return Group(
        name,
        len(names),
        len(rows),
        int((codes == 0).sum()),
        lambda own: WriterMeans.of(writer, catalogue.values[own][rows]),
        profile,
    )


def built_in() -> Group:
    stored = reference.stored()
    return Group(
        reference.NAME,
        stored["writers"],
        stored["pages"],
        0,
        reference.writers_in_reference,
        np.array(stored["profile"]),
    )


def groups_for(
    collection: Collection, other: Collection | None, label: str, first: str, second: str
) -> tuple[Group, Group]:
    """With a label and a `second` value, both lie in one collection, unless `other` is given."""
    if other or (label and second):
        return group_in(collection, label, first), group_in(other or collection, label, second)
    return group_in(collection, label, first), built_in()


def contrast(one: Group, other: Group) -> dict[str, Any]:
    rows = {}
    for name, descriptor in DESCRIPTORS.items():
        both = one.of(name), other.of(name)
        if found := difference(*both):
            rows[name] = asdict(found) | {
                "sentence": found.sentence(descriptor, one.name, other.name),
                "within": [own.within and round(own.within, 4) for own in both],
                "between": [round(float(own.means.std(ddof=1)), 4) for own in both],
            }
    keys = ("name", "writers", "pages", "unlabelled")
    return {
        "groups": [{key: getattr(own, key) for key in keys} for own in (one, other)],
        "descriptors": rows,
    }


def groups_in(collection: Collection, given: Mapping[str, str]) -> tuple[Group, Group]:
    other, label = (
        named_in(Collection, given, "other"),
        clean_column(given.get("label", "")),
    )
    return groups_for(collection, other, label, given.get("first", ""), given.get("second", ""))
