"""A set of handprints to search, cluster and identify among. The site and the library share it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from rex.errors import InputError, chosen
from rex.ink.find import Ink
from rex.writers.clustering.map_layout import lay_out_map
from rex.writers.clustering.tree import Tree, build_tree
from rex.writers.duplicates import find_duplicates
from rex.writers.embedding.handprint import RECORD, Handprint, record_of
from rex.writers.embedding.projection import MAX_DIMENSIONS, Projection, settled_count
from rex.writers.identification.evaluation import Result, evaluate
from rex.writers.identification.methods import DEFAULT, method_named
from rex.writers.identification.suggestions import Progress, Suggestion, identify
from rex.writers.retrieval.explanation import Explanation, explain_in_collection
from rex.writers.retrieval.ranking import Ranking, flag_duplicates, rerank, stands_out, top_rows
from rex.writers.vectors import l2_normalize

SEARCH_METHODS = {"handprint": "Stroke shapes", "profile": "Orientation profile alone"}
QUERY_BLOCK_ROWS = 256  # queries that are multiplied at a time


class Hands:
    """A set of N documents, each of which is known by its row: its index among the handprints.

    Whatever is costly, such as the projection or the tree, is computed on first use and kept.

    Parameters
    ----------
    handprints : iterable of Handprint
        At least one, from `rex.embed`.

    Attributes
    ----------
    records : (N,) ndarray of RECORD
        The handprints, unpacked.
    """

    def __init__(self, handprints: Iterable[Handprint]) -> None:
        data = bytearray()
        self._published: list[tuple[np.ndarray, np.ndarray]] = []
        for handprint in handprints:
            data += handprint.data
            if handprint.published:
                self._published.append(handprint.published)
        self.records = np.frombuffer(data, RECORD)
        if not len(self.records):
            raise InputError("There are no documents to compare. Import some.")
        self._buffer = self.records  # It starts with `records`, and may have room for more.
        self._embeddings: np.ndarray | None = None
        self._tree: Tree | None = None

    def __len__(self) -> int:
        return len(self.records)

    def extended(self, handprints: Iterable[Handprint]) -> Hands:
        """Return a set with more handprints at its end, and leave this one as it is.

        The result equals a set that was given all of them at once. It is ready sooner, because
        the first ones are not projected again unless the projection has to change.
        """
        added = list(handprints)
        if not added:
            return self
        extended = Hands(added)
        added_records = extended.records
        total = len(self) + len(added)
        extended._buffer = self._hand_over_buffer(total)
        extended._buffer[len(self) : total] = added_records
        extended.records = extended._buffer[:total]
        extended._published = self._published + extended._published
        if self._embeddings is not None and settled_count(len(self)) == settled_count(total):
            added_embeddings = self.projection.transform(extended.records["vector"][len(self) :])
            extended.projection = self.projection
            extended._embeddings = np.vstack([self._embeddings, added_embeddings])
        return extended

    @cached_property
    def projection(self) -> Projection:
        """The map from stored embeddings to this set's own coordinates."""
        return Projection(self.records)

    @property
    def embeddings(self) -> np.ndarray:
        """The (N, D) projected embeddings. The dot product of two is their cosine similarity."""
        if self._embeddings is None:
            self._embeddings = self.projection.transform(self.records["vector"])
        return self._embeddings

    @cached_property
    def duplicate_of(self) -> np.ndarray:
        """For each row, the first row that shows the same page. For most, it is the row itself."""
        return find_duplicates(self.embeddings, self.records)

    @property
    def tree(self) -> Tree:
        """The hierarchical clustering. Assign a stored one to avoid building it again."""
        if self._tree is None:
            self._tree = build_tree(self.embeddings, self.records, self.duplicate_of)
        return self._tree

    @tree.setter
    def tree(self, tree: Tree) -> None:
        self._tree = tree

    @tree.deleter
    def tree(self) -> None:
        self._tree = None

    @property
    def has_tree(self) -> bool:
        """Whether `tree` is ready, so that asking for it takes no time."""
        return self._tree is not None

    @cached_property
    def map(self) -> tuple[np.ndarray, np.ndarray]:
        """The M rows that the map shows, and their (M, 2) positions on it, from 0 to 1."""
        return lay_out_map(self.embeddings)

    def similar(
        self,
        query: int | Handprint,
        top: int = 10,
        method: str = "handprint",
        among: np.ndarray | None = None,
    ) -> Ranking:
        """Rank the documents by their similarity to a query.

        Parameters
        ----------
        query : int or Handprint
            A row, which is left out of its own results, or a handprint from elsewhere.
        top : int
            The number of matches wanted.
        method : {"handprint", "profile"}
            The cosine similarity of embeddings, with re-ranking, or the overlap of orientation
            profiles (the Bhattacharyya coefficient).
        among : (N,) ndarray of bool, optional
            The rows that may be returned. It changes no score.
        """
        record = self._record(query)
        if isinstance(query, Handprint):
            fitted = self._fitted_for(query)
            vectors = fitted._search_vectors(method)[: len(self)]
            if method == "profile":
                query_vector = _root_profiles(record["profile"])
            else:
                query_vector = fitted.projection.transform(record["vector"][None])[0]
            similarities = vectors @ query_vector
        else:
            vectors = self._search_vectors(method)
            query_vector = vectors[query]
            similarities = vectors @ query_vector
            similarities[query] = -np.inf
        return self._rank(record, vectors, query_vector, similarities, top, method, among)

    def all_similar(self, top: int = 10, method: str = "handprint") -> Iterator[Ranking]:
        """Yield what `similar` gives for each row in turn, but faster."""
        if len(self) < 2:
            raise InputError("There is only one document. Import others to compare it with.")
        vectors = self._search_vectors(method)
        for start in range(0, len(self), QUERY_BLOCK_ROWS):
            block = vectors[start : start + QUERY_BLOCK_ROWS] @ vectors.T
            for row, similarities in enumerate(block, start):
                similarities[row] = -np.inf
                record = self.records[row]
                yield self._rank(record, vectors, vectors[row], similarities, top, method)

    def stands_out(self, query: int | Handprint, match: int) -> bool:
        """Tell whether the row `match` is as like the query as one writer's pages usually are."""
        return stands_out(self._record(query), self.records[match], self.records)

    def explain(
        self,
        query: int | Handprint,
        match: int,
        inks: list[Ink],
        shared: int = 6,
        differing: int = 3,
    ) -> Explanation:
        """Split the cosine similarity of a query and a match into one term for each shape.

        Parameters
        ----------
        query : int or Handprint
        match : int
            A row.
        inks : list of Ink
            The ink of the query, and that of the match.
        shared, differing : int
            The numbers of shapes to show, of those that add most and of those that add least.
        """
        fitted = self._fitted_for(query)
        vectors = np.array([self._record(query)["vector"], self.records["vector"][match]])
        return explain_in_collection(fitted.projection, vectors, inks, shared, differing)

    def group(self, hands: int | None = None) -> np.ndarray:
        """Cluster the documents into hands, by average linkage.

        Parameters
        ----------
        hands : int, optional
            The number of hands. By default, it is the number with the best silhouette.

        Returns
        -------
        labels : (N,) ndarray of int
            Each row's hand, from 0.
        """
        if hands is not None and not 1 <= hands <= len(self):
            raise InputError(f"The number of hands must be from 1 to {len(self):,}.")
        return self.tree.labels(hands)

    def identify(
        self,
        writers: Sequence[str | None],
        method: str = DEFAULT,
        report: Callable[[Progress], object] = lambda progress: None,
    ) -> list[Suggestion]:
        """Suggest a writer for each unlabelled row, with a calibrated confidence.

        Parameters
        ----------
        writers : sequence of str or None
            Each row's writer. It is None or empty for the rows to name.
        method : str
            The name of a method of identification. The default is co-training on handprints.
        report : callable, optional
            It is called with the `Progress` of each round.
        """
        views = self.views(method)
        writers = self._checked_writers(writers)
        return identify(method_named(method), views, self.records, writers, report)

    def evaluate(
        self,
        writers: Sequence[str | None],
        pages: Sequence[Hashable] | None = None,
        method: str = DEFAULT,
    ) -> Iterator[Result]:
        """Measure the accuracy of identification on held-out pages, with ever fewer labels.

        Parameters
        ----------
        writers : sequence of str or None
            Each row's writer, where it is known.
        pages : sequence, optional
            A key for each row, which is equal for rows that were cut from one page. Second scans
            of a page are found without it.
        method : str
            The name of a method of identification.
        """
        if pages is not None and len(pages) != len(self):
            raise InputError("Give one page to each handprint.")
        originals = self.duplicate_of.tolist()
        page_keys = originals if pages is None else [pages[row] for row in originals]
        return evaluate(
            method_named(method), self.views(method), self._checked_writers(writers), page_keys
        )

    def views(self, method: str) -> list[np.ndarray]:
        """Return the two arrays of N rows that a method of identification learns from."""
        if method_named(method).published:
            if len(self._published) != len(self):
                raise InputError(f"{method} needs handprints made with published=True.")
            return [np.array(view) for view in zip(*self._published, strict=True)]
        return [self.embeddings[:, columns] for columns in self.projection.views]

    def _hand_over_buffer(self, min_length: int) -> np.ndarray:
        """Return an array that starts with `records`, and whose remainder the caller may fill."""
        buffer = self._buffer
        # This set gives up its spare room, so that a second extension cannot overwrite the first.
        self._buffer = self.records
        if len(buffer) < min_length:
            # An eighth more is left for the next extension, which then copies nothing.
            buffer = np.empty(min_length + min_length // 8, RECORD)
            buffer[: len(self)] = self.records
        return buffer

    @cached_property
    def _profile_vectors(self) -> np.ndarray:
        return _root_profiles(self.records["profile"])

    def _search_vectors(self, method: str) -> np.ndarray:
        chosen("method", method, SEARCH_METHODS)
        return self._profile_vectors if method == "profile" else self.embeddings

    def _checked_writers(self, writers: Sequence[str | None]) -> Sequence[str | None]:
        if len(writers) != len(self):
            raise InputError("Give one writer, or None, to each handprint.")
        return [None if writer is None else str(writer) for writer in writers]

    def _record(self, query: int | Handprint) -> np.ndarray:
        return record_of(query) if isinstance(query, Handprint) else self.records[query]

    def _fitted_for(self, query: int | Handprint) -> Hands:
        """Return the set whose projection suits a query.

        Fewer documents than dimensions span too little to project a new one into. So then the
        projection is refitted on a temporary set, whose last row is the query.
        """
        if isinstance(query, Handprint) and len(self) < MAX_DIMENSIONS[0]:
            return Hands([Handprint(self.records.tobytes()), query])
        return self

    def _rank(
        self,
        record: np.ndarray,
        vectors: np.ndarray,
        query_vector: np.ndarray,
        similarities: np.ndarray,
        top: int,
        method: str,
        among: np.ndarray | None = None,
    ) -> Ranking:
        if top < 1:
            raise InputError("Ask for one match at least.")
        # Re-ranking comes before filtering, so that a filter changes no score.
        if method == "profile":
            scores = similarities
        else:
            scores = rerank(vectors, query_vector, similarities)
        allowed_scores = scores if among is None else np.where(among, scores, -np.inf)
        rows = top_rows(allowed_scores, top)
        is_duplicate = flag_duplicates(record, self.records, rows, similarities[rows])
        return Ranking(rows, scores[rows], similarities[rows], is_duplicate)


def _root_profiles(profiles: np.ndarray) -> np.ndarray:
    """Return vectors whose dot product is the overlap of two profiles (Bhattacharyya)."""
    return l2_normalize(np.sqrt(profiles.astype(np.float32)))
