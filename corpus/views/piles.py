"""The Hands page: piles under their tree, the map, and labels that look wrong."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.index import Index, index_of
from corpus.models import Collection
from corpus.piles import Arrangement, Pile, misfits_of, pile_numbers, piles_of
from rex.errors import InputError
from rex.writers.grouping import Tree
from rex.writers.vectors import sums_by, unit

PILES = 20  # to a page
SHOWN = 12  # documents of a pile, unless it is opened by itself
OFFERED = 8  # nearest piles to merge with
TREE = (1000, 150)  # units of its SVG
MAP = (1000, 640)
THUMBNAIL = (84, 56)


def hands(request: HttpRequest, pk: int) -> HttpResponse:
    collection, view = get_object_or_404(Collection, pk=pk), request.GET.get("view", "")
    context: dict[str, Any] = {"collection": collection, "view": view}
    try:
        index, arrangement = index_of(collection), Arrangement.parse(request.GET.dict())
        if view == "misfits":
            context |= {"misfits": misfits_of(index), "labelled": len(set(index.writers) - {""})}
        else:
            piles = piles_of(index, arrangement)
            tree = index.hands.tree
            count = min(arrangement.hands or tree.hands, tree.size)
            context |= {
                "tree": tree,
                "count": count,
                "piles": piles,
                "drawing": _drawing(tree, count),
            }
            context["changed"] = bool(arrangement.as_parameters())
            context |= (
                _map(index, piles)
                if view == "map"
                else _shelves(request, index, piles, arrangement)
            )
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "hands.html", context)


def _shelves(
    request: HttpRequest, index: Index, piles: list[Pile], arrangement: Arrangement
) -> dict[str, Any]:
    opened = [pile for pile in piles if str(pile.number) == request.GET.get("pile")]
    page = Paginator(opened or piles, PILES).get_page(request.GET.get("page"))
    centres = unit(sums_by(index.hands.places, pile_numbers(piles) - 1, len(piles)))

    def address(changed: Arrangement) -> str:
        return "?" + urlencode(changed.as_parameters() | {"page": page.number}, safe=",")

    shelves = []
    for pile in page:
        nearest = np.argsort(-centres @ centres[pile.number - 1])[: OFFERED + 1]
        others = [piles[at] for at in nearest if piles[at] is not pile]
        shown = pile.rows if opened else pile.rows[:SHOWN]
        shelves.append(
            {
                "pile": pile,
                "documents": list(filter(None, index.documents(shown))),
                "unshown": index.ids[pile.rows[len(shown) :]].tolist(),
                "unlabelled": len(pile.rows) - sum(count for _, count in pile.writers),
                "split": address(arrangement.splitting(pile)),
                "merges": [(other, address(arrangement.merging(pile, other))) for other in others],
            }
        )
    return {"page": page, "shelves": shelves, "opened": opened}


def _drawing(tree: Tree, count: int) -> dict[str, Any]:
    """The branches above and below the cut, as SVG paths, and the height of each merge."""
    x = (tree.spans[: tree.size, 0] + 0.5) * TREE[0] / tree.size
    y = TREE[1] * (1 - np.r_[np.zeros(tree.size), tree.heights] / (1.05 * tree.heights[-1] + 1e-6))
    places, branches = x.tolist(), []
    for node, (one, other) in enumerate(tree.merges.tolist(), tree.size):
        places.append((places[one] + places[other]) / 2)
        branches.append(
            f"M{places[one]:.1f} {y[one]:.1f}V{y[node]:.1f}H{places[other]:.1f}V{y[other]:.1f}"
        )
    levels = np.r_[TREE[1], y[tree.size :], 0]
    cuts = ((levels[:-1] + levels[1:]) / 2)[::-1].round(2).tolist()  # for 1, 2, ... piles
    made = tree.size - count
    return {
        "below": "".join(branches[:made]),
        "above": "".join(branches[made:]),
        "cuts": cuts,
        "cut": cuts[count - 1],
    }


def _map(index: Index, piles: list[Pile]) -> dict[str, Any]:
    """Every document is a dot, and has a thumbnail too if there is room for it."""
    rows, flat = index.hands.map
    corners = (flat * np.subtract(MAP, THUMBNAIL)).round()
    numbers, marks = pile_numbers(piles)[rows], []
    taken = np.empty((0, 2))
    for corner, number, document in zip(corners, numbers, index.documents(rows), strict=True):
        room = not (np.abs(taken - corner) < THUMBNAIL).all(axis=1).any()
        taken = np.vstack([taken, corner]) if room else taken
        if document:
            marks.append(
                {"corner": corner.tolist(), "pile": number, "document": document, "room": room}
            )
    return {"marks": sorted(marks, key=lambda mark: not mark["room"])}
