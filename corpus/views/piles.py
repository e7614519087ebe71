"""The Hands page: piles under their tree, the map, and labels that look wrong."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.hands import clustering
from corpus.hands.piles import Arrangement, Pile, misfits_of, pile_numbers, piles_of
from corpus.models import Collection
from corpus.pictures.hands import drawn_tree, map_marks
from corpus.search.index import Index, index_of
from rex.errors import InputError
from rex.writers.vectors import l2_normalize, sum_by_group

PILES = 20  # to a page
SHOWN, OPENED = 12, 2000  # documents of a pile, among the others and by itself
OFFERED = 8  # nearest piles to merge with


def hands(request: HttpRequest, pk: int) -> HttpResponse:
    collection, view = get_object_or_404(Collection, pk=pk), request.GET.get("view", "")
    context: dict[str, Any] = {"collection": collection, "view": view}
    context["edit"] = collection.latest_edit
    try:
        if view == "misfits":
            index = index_of(collection)
            context |= {"misfits": misfits_of(index), "labelled": len(set(index.writers) - {""})}
        else:
            context |= _sorted(request, clustering.sorted_index(collection), view)
    except clustering.UnsortedError as error:
        context |= {"unsorted": str(error), "job": clustering.under_way(collection).first()}
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "corpus/hands.html", context)


def _sorted(request: HttpRequest, index: Index, view: str) -> dict[str, Any]:
    tree, arrangement = index.hands.tree, Arrangement.parse(request.GET.dict())
    piles, count = piles_of(index, arrangement), min(arrangement.hands or tree.hands, tree.size)
    context = {"tree": tree, "count": count, "piles": piles, "drawing": drawn_tree(tree, count)}
    context["changed"] = bool(arrangement.as_parameters())
    if view == "map":
        return context | {"marks": map_marks(index, piles)}
    return context | _shelves(request, index, piles, arrangement)


def _shelves(
    request: HttpRequest, index: Index, piles: list[Pile], arrangement: Arrangement
) -> dict[str, Any]:
    opened = [pile for pile in piles if str(pile.number) == request.GET.get("pile")]
    page = Paginator(opened or piles, PILES).get_page(request.GET.get("page"))
    centres = l2_normalize(
        sum_by_group(index.hands.embeddings, pile_numbers(piles) - 1, len(piles))
    )

    def address(changed: Arrangement) -> str:
        return "?" + urlencode(changed.as_parameters() | {"page": page.number}, safe=",")

    shelves = []
    for pile in page:
        nearest = np.argsort(-centres @ centres[pile.number - 1])[: OFFERED + 1]
        others = [piles[at] for at in nearest if piles[at] is not pile]
        shown = pile.rows[: OPENED if opened else SHOWN]
        shelves.append(
            {
                "pile": pile,
                "documents": list(filter(None, index.documents(shown))),
                "unshown": index.ids[pile.rows[len(shown) :]].tolist(),
                "ids": index.ids[pile.rows].tolist(),
                "unlabelled": len(pile.rows) - sum(count for _, count in pile.writers),
                "split": address(arrangement.splitting(pile)),
                "merges": [(other, address(arrangement.merging(pile, other))) for other in others],
            }
        )
    return {"page": page, "shelves": shelves, "opened": opened}
