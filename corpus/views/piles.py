"""The Hands page: piles under their dendrogram, the map, and labels that look wrong."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.hands import clustering
from corpus.hands.piles import Arrangement, Pile, misfits_of, pile_numbers, piles_of
from corpus.models import Collection
from corpus.pictures.hands import draw_dendrogram, map_marks
from corpus.search.index import Index, index_of
from rex.errors import InputError
from rex.writers.vectors import l2_normalize, sum_by_group

PILES_PER_PAGE = 20
MAX_PREVIEWED_DOCUMENTS = 12  # of a pile that is shown among the others
MAX_OPENED_DOCUMENTS = 2000  # of a pile that is shown by itself
MAX_MERGE_CANDIDATES = 8  # the nearest piles, with which a pile is offered to merge


def hands(request: HttpRequest, pk: int) -> HttpResponse:
    """Show a collection's piles, or with the parameter `view`, its "map" or its "misfits"."""
    collection = get_object_or_404(Collection, pk=pk)
    view = request.GET.get("view", "")
    context: dict[str, Any] = {
        "collection": collection,
        "view": view,
        "edit": collection.latest_edit,
    }
    try:
        if view == "misfits":
            index = index_of(collection)
            context["misfits"] = misfits_of(index)
            context["labelled"] = len(set(index.writers) - {""})
        else:
            context |= _clustering_context(request, clustering.index_with_tree(collection), view)
    except clustering.UnsortedError as error:
        context["unsorted"] = str(error)
        context["job"] = clustering.under_way(collection).first()
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "corpus/hands.html", context)


def _clustering_context(request: HttpRequest, index: Index, view: str) -> dict[str, Any]:
    tree = index.hands.tree
    arrangement = Arrangement.parse(request.GET.dict())
    piles = piles_of(index, arrangement)
    piles_at_cut = min(arrangement.hands or tree.hands, tree.size)  # before any split or merge
    context = {
        "tree": tree,
        "count": piles_at_cut,
        "piles": piles,
        "drawing": draw_dendrogram(tree, piles_at_cut),
        "changed": bool(arrangement.as_parameters()),
    }
    if view == "map":
        return context | {"marks": map_marks(index, piles)}
    return context | _shelves_context(request, index, piles, arrangement)


def _shelves_context(
    request: HttpRequest, index: Index, piles: list[Pile], arrangement: Arrangement
) -> dict[str, Any]:
    """Put each pile of this page on a shelf, with links that split it or merge it with another."""
    opened_piles = [pile for pile in piles if str(pile.number) == request.GET.get("pile")]
    page = Paginator(opened_piles or piles, PILES_PER_PAGE).get_page(request.GET.get("page"))
    max_documents = MAX_OPENED_DOCUMENTS if opened_piles else MAX_PREVIEWED_DOCUMENTS
    sums = sum_by_group(index.hands.embeddings, pile_numbers(piles) - 1, len(piles))
    centroids = l2_normalize(sums)

    def link_to(rearranged: Arrangement) -> str:
        return "?" + urlencode(rearranged.as_parameters() | {"page": page.number}, safe=",")

    shelves = []
    for pile in page:
        documents = index.documents(pile.rows[:max_documents])
        labelled_count = sum(count for _, count in pile.writers)
        merges = [
            (neighbour, link_to(arrangement.merging(pile, neighbour)))
            for neighbour in _nearest_piles(pile, piles, centroids)
        ]
        shelves.append(
            {
                "pile": pile,
                "documents": [document for document in documents if document],
                "unshown": index.ids[pile.rows[max_documents:]].tolist(),
                "ids": index.ids[pile.rows].tolist(),
                "unlabelled": len(pile.rows) - labelled_count,
                "split": link_to(arrangement.splitting(pile)),
                "merges": merges,
            }
        )
    return {"page": page, "shelves": shelves, "opened": opened_piles}


def _nearest_piles(pile: Pile, piles: list[Pile], centroids: np.ndarray) -> list[Pile]:
    """Rank the other piles by the cosine similarity of their centroids, one unit row to a pile."""
    ranking = np.argsort(-centroids @ centroids[pile.number - 1])
    nearest = [piles[position] for position in ranking[: MAX_MERGE_CANDIDATES + 1]]
    return [neighbour for neighbour in nearest if neighbour is not pile]
