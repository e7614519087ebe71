"""A set of handprints to search, group and identify among. The site and the library share it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from rex.errors import InputError, chosen
from rex.ink.find import Ink
from rex.writers import evaluation, explanation, grouping, identification, mapping, search
from rex.writers.duplicates import first_scans
from rex.writers.handprint import RECORD, Handprint
from rex.writers.methods import DEFAULT, method_named
from rex.writers.space import DIMENSIONS, Space, settled
from rex.writers.vectors import unit

SEARCHES = {"handprint": "Stroke shapes", "profile": "Orientation profile alone"}
BLOCK = 256  # queries at a time


class Hands:
    """Documents are known by their row: their place among the handprints given."""

    def __init__(self, handprints: Iterable[Handprint]) -> None:
        data, self._published = bytearray(), []
        for handprint in handprints:
            data += handprint.data
            self._published += [handprint.published] if handprint.published else []
        self.records = self._room = np.frombuffer(data, RECORD)
        if not len(self.records):
            raise InputError("There are no documents to compare. Import some.")

    def __len__(self) -> int:
        return len(self.records)

    def extended(self, handprints: Iterable[Handprint]) -> Hands:
        """The same as all of them given at once, but sooner."""
        if not (added := list(handprints)):
            return self
        hands, room, end = Hands(added), self._room, len(self) + len(added)
        if len(room) < end:  # With room to spare, which the next one takes over.
            room = np.empty(end + end // 8, RECORD)
            room[: len(self)] = self.records
        room[len(self) : end], self._room = hands.records, self.records
        hands.records, hands._room = room[:end], room
        hands._published = self._published + hands._published
        if "places" in vars(self) and settled(len(self)) == settled(len(hands)):
            more = self.space.place(hands.records["vector"][len(self) :])
            hands.space, hands.places = self.space, np.vstack([self.places, more])
        return hands

    @cached_property
    def space(self) -> Space:
        return Space(self.records)

    @cached_property
    def places(self) -> np.ndarray:
        return self.space.place(self.records["vector"])

    @cached_property
    def first_scans(self) -> np.ndarray:
        return first_scans(self.places, self.records)

    @cached_property
    def tree(self) -> grouping.Tree:
        return grouping.grow(self.places, self.records, self.first_scans)

    @cached_property
    def map(self) -> tuple[np.ndarray, np.ndarray]:
        return mapping.lay_out(self.places)

    def similar(
        self,
        query: int | Handprint,
        top: int = 10,
        method: str = "handprint",
        among: np.ndarray | None = None,
    ) -> search.Ranking:
        """The nearest to a row, or to a handprint from elsewhere. `among` is a mask of rows."""
        hands, record = self._for(query)
        places = hands._places_by(method)[: len(self)]
        if method == "profile":
            place = _rooted(record["profile"])
        else:
            place = (
                hands.space.place(record["vector"][None])[0]
                if isinstance(query, Handprint)
                else places[query]
            )
        likeness = places @ place
        if not isinstance(query, Handprint):
            likeness[query] = -np.inf
        return self._ranking(record, places, place, likeness, top, method, among)

    def all_similar(self, top: int = 10, method: str = "handprint") -> Iterator[search.Ranking]:
        """What `similar` gives for each row in turn, but faster."""
        if len(self) < 2:
            raise InputError("There is only one document. Import others to compare it with.")
        places = self._places_by(method)
        for first in range(0, len(self), BLOCK):
            for row, likeness in enumerate(places[first : first + BLOCK] @ places.T, first):
                likeness[row] = -np.inf
                yield self._ranking(self.records[row], places, places[row], likeness, top, method)

    def stands_out(self, query: int | Handprint, match: int) -> bool:
        return search.stands_out(self._record(query), self.records[match], self.records)

    def explain(
        self,
        query: int | Handprint,
        match: int,
        inks: list[Ink],
        shared: int = 6,
        differing: int = 3,
    ) -> explanation.Explanation:
        hands, record = self._for(query)
        vectors = np.array([record["vector"], self.records["vector"][match]])
        return explanation.explain_in(hands.space, vectors, inks, shared, differing)

    def group(self, hands: int | None = None) -> np.ndarray:
        """Each row's hand, from 0. Without a number of hands, it is found."""
        if hands is not None and not 1 <= hands <= len(self):
            raise InputError(f"The number of hands must be from 1 to {len(self):,}.")
        return self.tree.labels(hands)

    def identify(
        self,
        writers: Sequence[str | None],
        method: str = DEFAULT,
        report: Callable[[identification.Progress], object] = lambda progress: None,
    ) -> list[identification.Suggestion]:
        """A suggestion for each row whose writer is None or empty."""
        views, writers = self.views(method), self._each(writers)
        return identification.identify(method_named(method), views, self.records, writers, report)

    def evaluate(
        self,
        writers: Sequence[str | None],
        pages: Sequence[Hashable] | None = None,
        method: str = DEFAULT,
    ) -> Iterator[evaluation.Result]:
        """`pages` tells which rows were cut from one page. Second scans are found."""
        if pages is not None and len(pages) != len(self):
            raise InputError("Give one page to each handprint.")
        pages = [row if pages is None else pages[row] for row in self.first_scans.tolist()]
        return evaluation.evaluate(
            method_named(method), self.views(method), self._each(writers), pages
        )

    def views(self, method: str) -> list[np.ndarray]:
        if method_named(method).published:
            if len(self._published) != len(self):
                raise InputError(f"{method} needs handprints made with published=True.")
            return [np.array(view) for view in zip(*self._published, strict=True)]
        return [self.places[:, view] for view in self.space.views]

    @cached_property
    def _profiles(self) -> np.ndarray:
        return _rooted(self.records["profile"])

    def _places_by(self, method: str) -> np.ndarray:
        chosen("method", method, SEARCHES)
        return self._profiles if method == "profile" else self.places

    def _each(self, writers: Sequence[str | None]) -> Sequence[str | None]:
        if len(writers) != len(self):
            raise InputError("Give one writer, or None, to each handprint.")
        return [None if writer is None else str(writer) for writer in writers]

    def _record(self, query: int | Handprint) -> np.ndarray:
        return (
            np.frombuffer(query.data, RECORD)[0]
            if isinstance(query, Handprint)
            else self.records[query]
        )

    def _for(self, query: int | Handprint) -> tuple[Hands, np.ndarray]:
        """A few documents span too little to place a new one in, so it joins them for the while."""
        if isinstance(query, Handprint) and len(self) < DIMENSIONS[0]:
            return Hands([Handprint(self.records.tobytes()), query]), self._record(query)
        return self, self._record(query)

    def _ranking(
        self,
        record: np.ndarray,
        places: np.ndarray,
        place: np.ndarray,
        likeness: np.ndarray,
        top: int,
        method: str,
        among: np.ndarray | None = None,
    ) -> search.Ranking:
        if top < 1:
            raise InputError("Ask for one match at least.")
        # Scored before filtering, so that a filter changes no score.
        scores = likeness if method == "profile" else search.supported(places, place, likeness)
        rows = search.nearest(scores if among is None else np.where(among, scores, -np.inf), top)
        duplicate = search.second_scans(record, self.records, rows, likeness[rows])
        return search.Ranking(rows, scores[rows], likeness[rows], duplicate)


def _rooted(profiles: np.ndarray) -> np.ndarray:
    """The product of two is how far their profiles overlap (Bhattacharyya)."""
    return unit(np.sqrt(profiles.astype(np.float32)))
