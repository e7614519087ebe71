"""Hands over the API: searching for similar ones, clustering, and doubtful labels."""

from typing import Any

import numpy as np
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import parsers, serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.api.parameters import FILTERS, MAX_ID
from corpus.hands import clustering
from corpus.hands.piles import Arrangement, misfits_of, name_pile, piles_of
from corpus.models import Collection, Document
from corpus.pictures.sheet import Sheet, sheet_of
from corpus.search.index import index_of
from corpus.search.similar import Match, Search, Subject, parse_subject, search_similar
from rex.errors import InputError
from rex.site.api import on_disk, validate_request
from rex.site.background.api import JobSerializer
from rex.writers.hands import SEARCH_METHODS
from rex.writers.retrieval.explanation import Shape

SEARCH_PARAMETERS = [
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
    documents = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=MAX_ID))
    writer = serializers.CharField()
    was = serializers.CharField(default="", allow_blank=True, help_text="A writer to rename.")


class SimilarView(APIView):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(
        parameters=[OpenApiParameter("document", int, required=True), *SEARCH_PARAMETERS],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, pk: int) -> Response:
        """The nearest to a document: `matches`, `stands_out`, `duplicates`, `explanation`."""
        subject = parse_subject(request.query_params.dict(), None)
        return _search(request, pk, subject)

    @extend_schema(
        parameters=[
            OpenApiParameter("sheet", int, description="A page of the file."),
            *SEARCH_PARAMETERS,
        ],
        request=FileSerializer,
        responses=OpenApiTypes.OBJECT,
    )
    def post(self, request: Request, pk: int) -> Response:
        """The same for a file, which is not stored."""
        file = validate_request(FileSerializer, request)["file"]
        with on_disk(file) as path:
            subject = parse_subject(request.query_params.dict(), (file.name, path))
            return _search(request, pk, subject)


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
        index = clustering.index_with_tree(get_object_or_404(Collection, pk=pk))
        piles = piles_of(index, Arrangement.parse(request.query_params.dict()))
        tree = index.hands.tree
        return Response(
            {
                "piles": [
                    {"hand": pile.number, "nodes": pile.nodes, "documents": index.ids[pile.rows]}
                    for pile in piles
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
        collection = get_object_or_404(Collection, pk=pk)
        fields = validate_request(NamingSerializer, request)
        named_count = name_pile(collection, fields["documents"], fields["writer"], fields["was"])
        return Response({"named": named_count})


@extend_schema(request=None, responses={202: JobSerializer})
@api_view(["POST"])
def sort(request: Request, pk: int) -> Response:
    """Sort it in the background. With more than 5,000 documents, `hands/` needs that first."""
    job = clustering.start(get_object_or_404(Collection, pk=pk))
    return Response(JobSerializer(job).data, status=202)


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view()
def misfits(request: Request, pk: int) -> Response:
    """Labelled documents that look like another writer's."""
    index = index_of(get_object_or_404(Collection, pk=pk))
    listed = []
    for misfit in misfits_of(index):
        evidence = {
            "looks_like": misfit.writer,
            "likeness": misfit.likeness,
            "own_likeness": misfit.own_likeness,
        }
        listed.append(_document_json(misfit.document) | evidence)
    return Response({"misfits": listed})


def _search(request: Request, pk: int, subject: Subject | None) -> Response:
    collection = get_object_or_404(Collection, pk=pk)
    if not subject:
        raise InputError("Give a `document`, or post a file.")
    parameters = request.query_params
    result = search_similar(subject, collection, parameters.dict(), parameters.getlist("also"))
    body: dict[str, Any] = {
        "matches": [_match_json(match) for match in result.matches],
        "stands_out": result.stands_out,
        "duplicates": [_match_json(match) for match in result.duplicates],
        "explanation": None,
    }
    if result.chosen and result.search.method != "profile":  # That method compares no shapes.
        body["explanation"] = _explanation_json(result.search, result.chosen)
    return Response(body)


def _document_json(document: Document) -> dict[str, Any]:
    return {
        "id": document.pk,
        "file": document.file,
        "page": document.page,
        "writer": document.writer,
        "collection": document.collection_id,
    }


def _match_json(match: Match) -> dict[str, Any]:
    return _document_json(match.document) | {"score": match.score, "direct": match.direct}


def _explanation_json(search: Search, match: Match) -> dict[str, Any]:
    explanation = search.explain(match)
    query_sheet = search.subject.sheet
    match_sheet = sheet_of(match.document)

    def shape_json(shape: Shape) -> dict[str, Any]:
        query_stretches, match_stretches = shape.instances
        return {
            "family": shape.family,
            "adds": shape.adds,
            "share": shape.share,
            "query": _in_shares_of_page(query_sheet, query_stretches),
            "match": _in_shares_of_page(match_sheet, match_stretches),
        }

    return {
        "terms": explanation.terms,
        "shared": [shape_json(shape) for shape in explanation.shared],
        "differing": [shape_json(shape) for shape in explanation.differing],
    }


def _in_shares_of_page(sheet: Sheet, stretches: list[np.ndarray]) -> list[np.ndarray]:
    """Convert each (n_points, 2) stretch of contour from the ink's pixels to shares of the page."""
    return [(sheet.on_page(stretch) / sheet.page().size).round(5) for stretch in stretches]
