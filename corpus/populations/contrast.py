"""Two populations side by side: collections, groups within one, or the built-in reference."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from corpus.catalogue.catalogue import Catalogue, catalogue_of
from corpus.catalogue.query import Query, profiles_at
from corpus.documents.fetching import fetch_by_parameter
from corpus.labels.label import clean_column
from corpus.models import Collection
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.instruments.orientation import ANGLES
from rex.populations import reference
from rex.populations.groups import MIN_WRITERS, WriterMeans, difference, mean_profile

# A group's mean profile is taken from a sample, since each profile is read from the database.
MAX_SAMPLED_WRITERS = 300
MAX_PAGES_PER_WRITER = 4
WRITER_ID_BITS = 32  # A writer's id holds the collection's id above these bits.
DECIMALS = 4


@dataclass(frozen=True)
class Group:
    """One side of a comparison."""

    name: str
    writers: int
    pages: int
    unlabelled: int  # pages without a writer, each of which counts as a writer
    of: Callable[[str], WriterMeans]  # gives the writers' means of the named descriptor
    profile: np.ndarray  # (180,), the mean orientation profile


def parse_groups(collection: Collection, parameters: Mapping[str, str]) -> tuple[Group, Group]:
    """Make the two groups that the parameters `other`, `label`, `first` and `second` ask for.

    The first group is the collection's documents whose `label` has the value `first`. The second
    is those with the value `second`, in the `other` collection if there is one. If neither is
    asked for, the second group is the built-in reference.
    """
    other_collection = fetch_by_parameter(Collection, parameters, "other")
    label = clean_column(parameters.get("label", ""))
    second_value = parameters.get("second", "")
    first_group = _labelled_group(collection, label, parameters.get("first", ""))
    if other_collection or (label and second_value):
        return first_group, _labelled_group(other_collection or collection, label, second_value)
    return first_group, _reference_group()


def contrast(first: Group, second: Group) -> dict[str, Any]:
    """Compare two groups on each descriptor that both have enough writers for.

    `within` and `between` are each group's standard deviations within and between its writers.
    """
    descriptors = {}
    for name, descriptor in DESCRIPTORS.items():
        sides = first.of(name), second.of(name)
        if gap := difference(*sides):
            descriptors[name] = asdict(gap) | {
                "sentence": gap.sentence(descriptor, first.name, second.name),
                "within": [
                    None if side.within is None else round(side.within, DECIMALS) for side in sides
                ],
                "between": [round(float(side.means.std(ddof=1)), DECIMALS) for side in sides],
            }
    return {"groups": [_summary(first), _summary(second)], "descriptors": descriptors}


def _summary(group: Group) -> dict[str, Any]:
    return {
        "name": group.name,
        "writers": group.writers,
        "pages": group.pages,
        "unlabelled": group.unlabelled,
    }


def _labelled_group(collection: Collection, label: str, value: str) -> Group:
    """Make a group of the measured documents whose label has that value, or of all of them."""
    catalogue = catalogue_of(collection)
    query = Query.parse({f"is.{label}": value} if label else {})
    rows = np.flatnonzero(query.mask(catalogue) & catalogue.is_measured)
    writer_codes = catalogue.labels["writer"].codes[rows]
    # An unlabelled page counts as a writer, with a code beyond those of the labels. The
    # collection's id keeps the writers of two collections apart.
    unlabelled_codes = len(catalogue) + 1 + rows
    codes = np.where(writer_codes, writer_codes, unlabelled_codes)
    writer_ids = (collection.pk << WRITER_ID_BITS) + codes

    name = f"{label} {value}" if label and value else collection.name
    writer_count = len(np.unique(writer_ids))
    if writer_count < MIN_WRITERS:
        raise InputError(
            f"A group needs {MIN_WRITERS} or more writers, and {name} has {writer_count}."
        )
    return Group(
        name=name,
        writers=writer_count,
        pages=len(rows),
        unlabelled=int((writer_codes == 0).sum()),
        of=lambda descriptor: WriterMeans.of(writer_ids, catalogue.values[descriptor][rows]),
        profile=_sampled_mean_profile(catalogue, rows, writer_ids),
    )


def _sampled_mean_profile(
    catalogue: Catalogue, rows: np.ndarray, writer_ids: np.ndarray
) -> np.ndarray:
    """Average the profiles of the first few pages of a fixed random sample of the writers."""
    shuffled_writers = np.random.default_rng(0).permutation(np.unique(writer_ids))
    pages = np.flatnonzero(np.isin(writer_ids, shuffled_writers[:MAX_SAMPLED_WRITERS]))
    pages = pages[np.argsort(writer_ids[pages], kind="stable")]
    sorted_ids = writer_ids[pages]
    rank_within_writer = np.arange(len(pages)) - np.searchsorted(sorted_ids, sorted_ids)
    pages = pages[rank_within_writer < MAX_PAGES_PER_WRITER]

    uniform_profile = [1 / ANGLES] * ANGLES
    profiles = [profile or uniform_profile for profile in profiles_at(catalogue, rows[pages])]
    return mean_profile(writer_ids[pages], np.array(profiles))


def _reference_group() -> Group:
    stored = reference.stored()
    return Group(
        name=reference.NAME,
        writers=stored["writers"],
        pages=stored["pages"],
        unlabelled=0,
        of=reference.writers_in_reference,
        profile=np.array(stored["profile"]),
    )
