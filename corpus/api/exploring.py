"""Search by words and by drawing, populations compared, the lab, and the IIIF manifest."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.documents import ListedDocumentSerializer
from corpus.api.parameters import FILTERS, parse_query
from corpus.catalogue.catalogue import catalogue_of
from corpus.classes import lab
from corpus.documents.fetching import fetch_by_parameter
from corpus.iiif import publishing
from corpus.models import Collection, Document
from corpus.populations import contrast
from corpus.search.query_parser import parse_question
from corpus.search.sketch_search import search_by_sketch
from rex.instruments.orientation import ANGLES
from rex.site.api import fractions_field, validate_request

MAX_STROKES = 300  # in a drawing
MAX_POINTS = 5000  # in a stroke
MAX_COORDINATE = 1e4  # x-heights from the origin


class DrawingSerializer(serializers.Serializer[Any]):
    strokes = serializers.ListField(
        child=serializers.ListField(
            child=serializers.ListField(
                child=serializers.FloatField(min_value=-MAX_COORDINATE, max_value=MAX_COORDINATE),
                min_length=2,
                max_length=2,
            ),
            min_length=1,
            max_length=MAX_POINTS,
        ),
        default=list,
        max_length=MAX_STROKES,
        help_text="Of points x, y, in heights of a small letter, with y down.",
    )
    profile = fractions_field(default=list, max_length=ANGLES)
    top = serializers.IntegerField(default=12, min_value=1, max_value=100)


@extend_schema(
    parameters=[
        OpenApiParameter("ask", required=True),
        OpenApiParameter("document", int, description="“This page”."),
    ],
    responses=OpenApiTypes.OBJECT,
)
@api_view()
def asked(request: Request, pk: int) -> Response:
    """Words as the `parameters` of a search, and the words that are `unknown`."""
    catalogue = catalogue_of(get_object_or_404(Collection, pk=pk))
    parameters = request.query_params.dict()
    document = fetch_by_parameter(Document, parameters, "document")
    return Response(asdict(parse_question(parameters.get("ask", ""), catalogue, document)))


@extend_schema(parameters=FILTERS, request=DrawingSerializer, responses=OpenApiTypes.OBJECT)
@api_view(["POST"])
def drawn(request: Request, pk: int) -> Response:
    """The documents most like some strokes, or a profile."""
    collection = get_object_or_404(Collection, pk=pk)
    result = search_by_sketch(
        collection, parse_query(request), **validate_request(DrawingSerializer, request)
    )
    matches = []
    for document, overlap in result.matches:
        listed = dict(ListedDocumentSerializer(document).data)
        matches.append(listed | {"title": document.title, "overlap": overlap})
    return Response(
        {
            "profile": result.profile.round(6),
            "values": result.values,
            "told": lab.values_in_words(result.values),
            "matches": matches,
        }
    )


@extend_schema(
    parameters=[
        OpenApiParameter("other", int, description="A collection. By default, the IAM sample."),
        OpenApiParameter("label"),
        OpenApiParameter("first"),
        OpenApiParameter("second"),
    ],
    responses=OpenApiTypes.OBJECT,
)
@api_view()
def compared(request: Request, pk: int) -> Response:
    """Two populations, counted by writer. A `label` and its two values choose groups."""
    collection = get_object_or_404(Collection, pk=pk)
    groups = contrast.parse_groups(collection, request.query_params.dict())
    return Response(contrast.contrast(*groups))


@extend_schema(
    parameters=[
        OpenApiParameter("document", int),
        OpenApiParameter("shear", float),
        OpenApiParameter("rotate", float),
        OpenApiParameter("scale", float),
        OpenApiParameter("shape"),
        OpenApiParameter("add"),
        OpenApiParameter("mirror"),
        OpenApiParameter("scramble"),
        OpenApiParameter("raster"),
        OpenApiParameter("picture"),
    ],
    responses=OpenApiTypes.OBJECT,
)
@api_view()
def reading(request: Request) -> Response:
    """The profile of a shape or a document, after the lab's changes."""
    parameters = request.query_params.dict()
    document = fetch_by_parameter(Document, parameters, "document")
    return Response(lab.run_experiment(parameters, document))


@extend_schema(parameters=FILTERS, responses=OpenApiTypes.OBJECT)
@api_view()
def manifest(request: Request, pk: int) -> Response:
    """The collection in IIIF Presentation 3."""
    collection = get_object_or_404(Collection, pk=pk)
    query = parse_query(request)
    return Response(publishing.build_manifest(collection, query, request.build_absolute_uri))
