"""Collections over the API: listing, ranking, exporting and labelling their documents."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import mixins, parsers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import collections
from corpus.api.documents import ListedDocumentSerializer
from corpus.api.imports import read_table_upload
from corpus.api.parameters import FILTERS, parse_query
from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.exporting import FORMATS, export
from corpus.catalogue.query import documents_at
from corpus.documents import deleting
from corpus.labels.editing import label_from_table
from corpus.labels.label import clean_column
from corpus.models import Collection
from corpus.populations.grouped import population
from rex.descriptors import DESCRIPTORS
from rex.site.api import download, validate_request

RANKING = [
    OpenApiParameter("by", enum=list(DESCRIPTORS), description="Without it, by file name."),
    OpenApiParameter("order", enum=["asc", "desc"]),
]


class ListPagination(LimitOffsetPagination):
    """A long list is given in parts, by the parameters `limit` and `offset`."""

    default_limit = 100
    max_limit = 1000


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    name = serializers.CharField()
    documents = serializers.IntegerField(source="count", read_only=True)

    class Meta:
        model = Collection
        fields = ("id", "name", "created", "documents")


class TableSerializer(serializers.Serializer[Any]):
    labels = serializers.FileField(help_text="CSV or XLSX, with a column `file`.")


class CollectionViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Collection]):
    """An import makes a collection. Deleting one removes its documents and their files."""

    queryset = Collection.objects.all()
    serializer_class = CollectionSerializer

    def get_queryset(self) -> QuerySet[Collection]:
        """Count the documents only where the count is shown, since it is the slowest part."""
        if self.action in ("list", "retrieve", "partial_update"):
            return collections.with_counts()
        return super().get_queryset()

    def partial_update(self, request: Request, pk: str) -> Response:
        """Rename it."""
        collection = self.get_object()
        collections.give_name(collection, validate_request(CollectionSerializer, request)["name"])
        return Response(CollectionSerializer(collection).data)

    def perform_destroy(self, instance: Collection) -> None:
        deleting.delete_collection(instance)

    @extend_schema(parameters=RANKING + FILTERS, responses=ListedDocumentSerializer(many=True))
    @action(detail=True, pagination_class=ListPagination)
    def documents(self, request: Request, pk: str) -> Response:
        """Its documents, ranked and filtered."""
        catalogue = catalogue_of(self.get_object())
        rows: Any = parse_query(request).rows(catalogue)
        documents = documents_at(catalogue, self.paginate_queryset(rows) or [])
        return self.get_paginated_response(ListedDocumentSerializer(documents, many=True).data)

    @extend_schema(
        description=(
            f"The same documents as a table, {' or '.join(f'`{suffix}`' for suffix in FORMATS)}."
        ),
        parameters=[*RANKING, *FILTERS, OpenApiParameter("profiles", bool)],
        responses={200: OpenApiTypes.BINARY},
    )
    @action(detail=True, url_path=f"export/(?P<kind>{'|'.join(FORMATS)})")
    def export(self, request: Request, pk: str, kind: str) -> HttpResponse:
        """The same documents as a table, in one of the export formats."""
        collection = self.get_object()
        with_profiles = request.query_params.get("profiles") == "true"
        data = export(collection, parse_query(request), kind, with_profiles)
        return download(data, f"{collection.name}.{kind}", FORMATS[kind].content_type)

    @extend_schema(
        parameters=[OpenApiParameter("split", description="A label to group by."), *FILTERS],
        responses=OpenApiTypes.OBJECT,
    )
    @action(detail=True)
    def population(self, request: Request, pk: str) -> Response:
        """Groups, each with `name`, `count`, `quartiles`, `mean_profile` and `documents`."""
        split_label = clean_column(request.query_params.get("split", ""))
        return Response(population(self.get_object(), parse_query(request), split_label))

    @extend_schema(
        request=TableSerializer,
        responses=inline_serializer(
            "Labelled",
            {
                "changed": serializers.IntegerField(),
                "unmatched": serializers.ListField(child=serializers.CharField()),
            },
        ),
    )
    @action(detail=True, methods=["post"], parser_classes=[parsers.MultiPartParser])
    def labels(self, request: Request, pk: str) -> Response:
        """Label its documents from a table."""
        file_name, data = read_table_upload(validate_request(TableSerializer, request)["labels"])
        changed, unmatched = label_from_table(self.get_object(), data, file_name)
        return Response({"changed": changed, "unmatched": unmatched})
