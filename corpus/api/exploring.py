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

from corpus.api.collections import FILTERS
from corpus.api.documents import ListedDocumentSerializer
from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query
from corpus.classes import lab
from corpus.documents.fetching import named_in
from corpus.iiif import publishing
from corpus.models import Collection, Document
from corpus.populations import contrast
from corpus.search.query_parser import understand
from corpus.search.sketch_search import by_drawing
from rex.site.api import parsed, shares

MAX_STROKES, MAX_POINTS = 300, 5000


class DrawingSerializer(serializers.Serializer[Any]):
    strokes = serializers.ListField(
        child=serializers.ListField(
            child=serializers.ListField(
                child=serializers.FloatField(min_value=-1e4, max_value=1e4),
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
    profile = shares(default=list, max_length=180)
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
    catalogue, given = (
        catalogue_of(get_object_or_404(Collection, pk=pk)),
        request.query_params.dict(),
    )
    return Response(
        asdict(understand(given.get("ask", ""), catalogue, named_in(Document, given, "document")))
    )


@extend_schema(parameters=FILTERS, request=DrawingSerializer, responses=OpenApiTypes.OBJECT)
@api_view(["POST"])
def drawn(request: Request, pk: int) -> Response:
    """The documents most like some strokes, or a profile."""
    collection, query = (
        get_object_or_404(Collection, pk=pk),
        Query.parse(request.query_params.dict()),
    )
    found = by_drawing(collection, query, **parsed(DrawingSerializer, request))
    matches = [
        dict(ListedDocumentSerializer(own).data) | {"title": own.title, "overlap": overlap}
        for own, overlap in found.matches
    ]
    return Response(
        {
            "profile": found.profile.round(6),
            "values": found.values,
            "told": lab.told(found.values),
            "matches": matches,
        }
    )


@extend_schema(
    parameters=[
        OpenApiParameter("other", int, description="A collection. By default, the IAM sample."),
        *(OpenApiParameter(own) for own in ("label", "first", "second")),
    ],
    responses=OpenApiTypes.OBJECT,
)
@api_view()
def compared(request: Request, pk: int) -> Response:
    """Two populations, counted by writer. A `label` and its two values choose groups."""
    return Response(
        contrast.contrast(
            *contrast.groups_in(get_object_or_404(Collection, pk=pk), request.query_params.dict())
        )
    )


@extend_schema(
    parameters=[
        OpenApiParameter("document", int),
        *(OpenApiParameter(own, float) for own in ("shear", "rotate", "scale")),
        *(
            OpenApiParameter(own)
            for own in ("shape", "add", "mirror", "scramble", "raster", "picture")
        ),
    ],
    responses=OpenApiTypes.OBJECT,
)
@api_view()
def reading(request: Request) -> Response:
    """The profile of a shape or a document, after the lab's changes."""
    given = request.query_params.dict()
    return Response(lab.reading(given, named_in(Document, given, "document")))


@extend_schema(parameters=FILTERS, responses=OpenApiTypes.OBJECT)
@api_view()
def manifest(request: Request, pk: int) -> Response:
    """The collection in IIIF Presentation 3."""
    collection, query = (
        get_object_or_404(Collection, pk=pk),
        Query.parse(request.query_params.dict()),
    )
    return Response(publishing.build_manifest(collection, query, request.build_absolute_uri))
