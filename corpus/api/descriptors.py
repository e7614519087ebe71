"""Descriptors over the API: what each one means, and their values for an uploaded page."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.request import Request
from rest_framework.response import Response

from rex.description import describe
from rex.descriptors import declarations
from rex.errors import about
from rex.site.api import on_disk, validate_request, without_example


class PageSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    page = serializers.IntegerField(default=1)
    dpi = without_example(serializers.FloatField(required=False), type="number")


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view()
def descriptors(request: Request) -> Response:
    """Each descriptor's unit, words and formula."""
    return Response(declarations())


@extend_schema(request=PageSerializer, responses=OpenApiTypes.OBJECT)
@api_view(["POST"])
@parser_classes([parsers.MultiPartParser])
def describe_upload(request: Request) -> Response:
    """Measure one page, as `rex describe` does. Nothing is stored."""
    fields = validate_request(PageSerializer, request)
    file = fields["file"]
    page = fields["page"]
    with on_disk(file) as path, about(file.name):
        description = describe(path, page, fields.get("dpi"))
    return Response({"file": file.name, "page": page} | description.as_json())
