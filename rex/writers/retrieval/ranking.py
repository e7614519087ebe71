"""Rank documents by their similarity to a query, and judge the matches."""

from dataclasses import dataclass

import numpy as np

from rex.writers.duplicates import same_page
from rex.writers.embedding.handprint import USUAL_SAME_HAND, on_common_scale
from rex.writers.neighbours import NeighbourGraph

RERANKED_COUNT = 40  # nearest documents, among which shared neighbours are sought
RERANK_WEIGHT = 0.6  # how far a score is raised toward the similarity of the two neighbourhoods
# Near-duplicates rank first, so the search for them ends after this many other pages.
MAX_NON_DUPLICATES = 2
BACKGROUND_COUNT = 60  # documents that show how similar any two hands of the collection are
BACKGROUND_QUANTILE = 0.4  # of their similarities to the query, that is taken as the usual one
# On the common scale. A background that is more similar than this is mostly the query's own hand.
MAX_BACKGROUND_SIMILARITY = 0.55
STANDS_OUT_SHARE = 0.78  # of the way from the background's similarity to that of one hand


@dataclass(frozen=True)
class Ranking:
    """The documents that match a query, the most similar first.

    Attributes
    ----------
    rows : (K,) ndarray of int
    scores : (K,) ndarray
        At most 1. Each is `direct`, plus what re-ranking adds for shared neighbours.
    direct : (K,) ndarray
        The cosine similarity to the query.
    duplicate : (K,) ndarray of bool
        Whether each is a second scan of the query's own page.
    """

    rows: np.ndarray
    scores: np.ndarray
    direct: np.ndarray
    duplicate: np.ndarray


def top_rows(scores: np.ndarray, top: int) -> np.ndarray:
    """Find the rows of the highest finite scores.

    Parameters
    ----------
    scores : (N,) ndarray
        A row whose score is -inf is never chosen.
    top : int

    Returns
    -------
    rows : (K,) ndarray of int
        At most `top` rows, the highest first. Equal scores are in the order of their rows.
    """
    rows = np.argpartition(scores, -top)[-top:] if top < len(scores) else np.arange(len(scores))
    rows = rows[np.lexsort((rows, -scores[rows]))]
    return rows[np.isfinite(scores[rows])]


def rerank(embeddings: np.ndarray, query: np.ndarray, similarities: np.ndarray) -> np.ndarray:
    """Raise the scores of the best matches that share neighbours with the query.

    The query and its best matches are each blended with their nearest neighbours (query
    expansion). A match's score then moves toward the similarity of the blends, if that is higher.

    Parameters
    ----------
    embeddings : (N, D) ndarray
    query : (D,) ndarray
    similarities : (N,) ndarray
        ``embeddings @ query``, with -inf for the query's own row.

    Returns
    -------
    scores : (N,) ndarray
    """
    rows = top_rows(similarities, RERANKED_COUNT)
    neighbourhood = np.vstack([query, embeddings[rows]])
    blended = NeighbourGraph(neighbourhood).blend(neighbourhood)
    gains = (blended[1:] @ blended[0] - similarities[rows]).clip(0)
    scores = similarities.copy()
    scores[rows] += RERANK_WEIGHT * gains
    return scores


def flag_duplicates(
    query: np.ndarray, records: np.ndarray, rows: np.ndarray, similarities: np.ndarray
) -> np.ndarray:
    """Tell which matches are second scans of the query's page.

    Parameters
    ----------
    query : RECORD
    records : (N,) ndarray of RECORD
    rows : (K,) ndarray of int
        The matches, as rows of `records`.
    similarities : (K,) ndarray
        Their cosine similarities to the query, which give the order of checking.

    Returns
    -------
    is_duplicate : (K,) ndarray of bool
    """
    is_duplicate = np.zeros(len(rows), bool)
    non_duplicates = 0
    for match in np.argsort(-similarities, kind="stable"):
        if same_page(query["landmarks"], records["landmarks"][rows[match]]):
            is_duplicate[match] = True
        else:
            non_duplicates += 1
        if non_duplicates == MAX_NON_DUPLICATES:
            break
    return is_duplicate


def stands_out(query: np.ndarray, match: np.ndarray, records: np.ndarray) -> bool:
    """Tell whether a match is as similar as one writer's pages tend to be, or merely the nearest.

    Parameters
    ----------
    query, match : RECORD
    records : (N,) ndarray of RECORD
        The collection, which shows how similar unrelated hands are.
    """
    query_vector = on_common_scale(query)
    stride = len(records) // BACKGROUND_COUNT + 1
    similarities = on_common_scale(records[::stride]) @ query_vector
    background = float(np.quantile(similarities, BACKGROUND_QUANTILE))
    background = min(background, MAX_BACKGROUND_SIMILARITY)
    threshold = background + STANDS_OUT_SHARE * (USUAL_SAME_HAND - background)
    return bool(on_common_scale(match) @ query_vector >= threshold)
