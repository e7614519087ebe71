from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import parsers, serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.api.collections import FILTERS
from corpus.hands import clustering
from corpus.hands.piles import Arrangement, misfits_of, name_pile, piles_of
from corpus.models import Collection, Document
from corpus.pictures.sheet import sheet_of
from corpus.search.index import index_of
from corpus.search.similar import Match, Search, Subject, answer, subject_in
from rex.errors import InputError
from rex.site.api import on_disk, parsed
from rex.site.background.api import JobSerializer
from rex.writers.hands import SEARCH_METHODS
from rex.writers.retrieval.explanation import Shape

SEARCH = [
    OpenApiParameter("box", description="left,top,right,foot, as shares of the page."),
    OpenApiParameter("method", enum=list(SEARCH_METHODS)),
    OpenApiParameter("list", enum=["documents", "writers"]),
    OpenApiParameter("top", int),
    OpenApiParameter("also", int, many=True, description="Further collections to search."),
    OpenApiParameter("match", int, description="A document among the matches, to be explained."),
    *FILTERS,
]


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


class NamingSerializer(serializers.Serializer[Any]):
    documents = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62))
    writer = serializers.CharField()
    was = serializers.CharField(default="", allow_blank=True, help_text="A writer to rename.")


class SimilarView(APIView):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(
        parameters=[OpenApiParameter("document", int, required=True), *SEARCH],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, pk: int) -> Response:
        """The nearest to a document: `matches`, `stands_out`, `duplicates`, `explanation`."""
        return _search(request, pk, subject_in(request.query_params.dict(), None))

    @extend_schema(
        parameters=[OpenApiParameter("sheet", int, description="A page of the file."), *SEARCH],
        request=FileSerializer,
        responses=OpenApiTypes.OBJECT,
    )
    def post(self, request: Request, pk: int) -> Response:
        """The same for a file, which is not stored."""
        file = parsed(FileSerializer, request)["file"]
        with on_disk(file) as path:
            return _search(request, pk, subject_in(request.query_params.dict(), (file.name, path)))


class HandsView(APIView):
    @extend_schema(
        parameters=[
            OpenApiParameter("hands", int, description="Without it, the number is found."),
            OpenApiParameter("split", description="Nodes to split, such as 51,60."),
            OpenApiParameter("merge", description="Nodes to merge, such as 3-48,7-9."),
        ],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, pk: int) -> Response:
        """The `piles`, and the `tree`, whose nodes are its documents and then its merges."""
        index = clustering.sorted_index(get_object_or_404(Collection, pk=pk))
        piles = piles_of(index, Arrangement.parse(request.query_params.dict()))
        tree = index.hands.tree
        return Response(
            {
                "piles": [
                    {"hand": own.number, "nodes": own.nodes, "documents": index.ids[own.rows]}
                    for own in piles
                ],
                "tree": {"documents": index.ids, "merges": tree.merges, "heights": tree.heights},
            }
        )

    @extend_schema(
        request=NamingSerializer,
        responses=inline_serializer("Named", {"named": serializers.IntegerField()}),
    )
    def post(self, request: Request, pk: int) -> Response:
        """Name a pile: give a writer to those of its documents that have none. It can be undone."""
        collection, given = get_object_or_404(Collection, pk=pk), parsed(NamingSerializer, request)
        named = name_pile(collection, given["documents"], given["writer"], given["was"])
        return Response({"named": named})


@extend_schema(request=None, responses={202: JobSerializer})
@api_view(["POST"])
def sort(request: Request, pk: int) -> Response:
    """Sort it in the background. With more than 5,000 documents, `hands/` needs that first."""
    return Response(JobSerializer(clustering.start(get_object_or_404(Collection, pk=pk))).data, 202)


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view()
def misfits(request: Request, pk: int) -> Response:
    """Labelled documents that look like another writer's."""
    found = [
        _named(own.document)
        | {"looks_like": own.writer, "likeness": own.likeness, "own_likeness": own.own_likeness}
        for own in misfits_of(index_of(get_object_or_404(Collection, pk=pk)))
    ]
    return Response({"misfits": found})


def _search(request: Request, pk: int, subject: Subject | None) -> Response:
    collection, given = get_object_or_404(Collection, pk=pk), request.query_params
    if not subject:
        raise InputError("Give a `document`, or post a file.")
    found = answer(subject, collection, given.dict(), given.getlist("also"))
    explained = found.chosen and found.search.method != "profile"
    return Response(
        {
            "matches": [_scored(own) for own in found.matches],
            "stands_out": found.stands_out,
            "duplicates": [_scored(own) for own in found.duplicates],
            "explanation": _explanation(found.search, found.chosen)
            if found.chosen and explained
            else None,
        }
    )


def _named(document: Document) -> dict[str, Any]:
    own = {key: getattr(document, key) for key in ("id", "file", "page", "writer")}
    return own | {"collection": document.collection_id}


def _scored(match: Match) -> dict[str, Any]:
    return _named(match.document) | {"score": match.score, "direct": match.direct}


def _explanation(search: Search, match: Match) -> dict[str, Any]:
    why, sheets = search.explain(match), [search.subject.sheet, sheet_of(match.document)]

    def shape(own: Shape) -> dict[str, Any]:
        query, other = (
            [(sheet.on_page(stretch) / sheet.page().size).round(5) for stretch in stretches]
            for sheet, stretches in zip(sheets, own.instances, strict=True)
        )
        return {
            "family": own.family,
            "adds": own.adds,
            "share": own.share,
            "query": query,
            "match": other,
        }

    return {
        "terms": why.terms,
        "shared": [*map(shape, why.shared)],
        "differing": [*map(shape, why.differing)],
    }
