"""Preparing pages, changes of hand, plates, and undoing."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.collections import FILTERS
from corpus.api.documents import DocumentSerializer
from corpus.catalogue.query import Query
from corpus.editing import history, pages
from corpus.hands import stints
from corpus.letters import plates
from corpus.models import Collection, Document, Edit
from rex.boxes import validate_box
from rex.limits import MAX_NAME_LENGTH
from rex.site.api import ReachableField, parsed, shares
from rex.site.reports import REPORT, report_response

MAX_CORNERS = 500


class RangeSerializer(serializers.Serializer[Any]):
    last = ReachableField(
        queryset=Document.objects.all(),
        required=False,
        allow_null=True,
        help_text="Do the same up to this one.",
    )


class AdjustSerializer(RangeSerializer):
    turn = serializers.FloatField(
        required=False, min_value=-360, max_value=360, help_text="Degrees clockwise."
    )
    threshold = serializers.FloatField(required=False, min_value=-1, max_value=1)
    zones = serializers.ListField(
        child=serializers.CharField(max_length=MAX_NAME_LENGTH), required=False, max_length=100
    )
    dpi = serializers.FloatField(required=False)


class SplitSerializer(RangeSerializer):
    at = serializers.FloatField(default=0.5, min_value=0.05, max_value=0.95)
    right_first = serializers.BooleanField(default=False)


class RegionSerializer(RangeSerializer):
    use = serializers.ChoiceField(["include", "exclude", "unit"])
    corners = serializers.ListField(
        child=shares(min_length=2, max_length=2), min_length=3, max_length=MAX_CORNERS
    )
    part = serializers.CharField(default="", allow_blank=True, max_length=MAX_NAME_LENGTH)
    writer = serializers.CharField(default="", allow_blank=True, max_length=MAX_NAME_LENGTH)


class StintSerializer(serializers.Serializer[Any]):
    steps = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**62),
        min_length=1,
        help_text="Ids of documents, or lines from 0.",
    )
    writer = serializers.CharField(max_length=MAX_NAME_LENGTH)
    was = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Its writers as you last saw them. If it has another by now, nothing is saved.",
    )


class StintsSerializer(serializers.Serializer[Any]):
    stints = StintSerializer(many=True)


class DismissalSerializer(serializers.Serializer[Any]):
    step = serializers.IntegerField(
        min_value=0, max_value=2**62, help_text="The document, or line from 0, after the change."
    )
    dismissed = serializers.BooleanField(default=True, help_text="False proposes it again.")


class UndoSerializer(serializers.Serializer[Any]):
    discard_labels = serializers.BooleanField(
        default=False, help_text="Delete a unit that it made, though labels were typed on it since."
    )


class CellSerializer(serializers.Serializer[Any]):
    document = ReachableField(queryset=Document.objects.all())
    box = shares()
    caption = serializers.CharField(allow_blank=True, max_length=500)


class PlateSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(default="", allow_blank=True, max_length=MAX_NAME_LENGTH)
    cells = CellSerializer(many=True)


class EditSerializer(serializers.ModelSerializer[Edit]):
    class Meta:
        model = Edit
        fields = ("id", "what")


class PreparingViewSet(viewsets.GenericViewSet[Document]):
    """Places are shares of the page as it is turned. Each change can be undone."""

    queryset = Document.objects.select_related("collection")
    serializer_class = DocumentSerializer

    @extend_schema(request=AdjustSerializer)
    @action(detail=True, methods=["post"])
    def adjust(self, request: Request, pk: str) -> Response:
        pages.adjust(self.get_object(), **parsed(AdjustSerializer, request))
        return self._changed()

    @extend_schema(request=SplitSerializer)
    @action(detail=True, methods=["post"])
    def split(self, request: Request, pk: str) -> Response:
        pages.split(self.get_object(), **parsed(SplitSerializer, request))
        return self._changed()

    @extend_schema(request=RegionSerializer)
    @action(detail=True, methods=["post"])
    def regions(self, request: Request, pk: str) -> Response:
        pages.add_region(self.get_object(), **parsed(RegionSerializer, request))
        return self._changed()

    @action(
        detail=True,
        methods=["delete"],
        url_path=r"regions/(?P<use>include|exclude)/(?P<number>\d{1,3})",
    )
    def region(self, request: Request, pk: str, use: str, number: str) -> Response:
        pages.remove_region(self.get_object(), use, int(number), request.GET.get("was", ""))
        return self._changed()

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def changes(self, request: Request, pk: str) -> Response:
        """Where the hand changes along its lines."""
        return _course(stints.along_lines(self.get_object()))

    @extend_schema(request=StintsSerializer)
    @changes.mapping.post
    def accept(self, request: Request, pk: str) -> Response:
        """Name stints of its lines."""
        stints.name_lines(self.get_object(), _named(request))
        return self._changed()

    @extend_schema(request=DismissalSerializer)
    @action(detail=True, methods=["post"], url_path="changes/dismissal")
    def dismissal(self, request: Request, pk: str) -> Response:
        """Dismiss a change of hand that is proposed along its lines."""
        given = parsed(DismissalSerializer, request)
        stints.dismiss_at_line(self.get_object(), given["step"], given["dismissed"])
        return self._changed()

    def _changed(self) -> Response:
        return Response(DocumentSerializer(self.get_object()).data)


@extend_schema_view(destroy=extend_schema(parameters=[UndoSerializer]))
class EditViewSet(mixins.DestroyModelMixin, viewsets.GenericViewSet[Edit]):
    """Deleting a collection's latest edit undoes it."""

    queryset = Edit.objects.select_related("collection")
    serializer_class = EditSerializer

    def perform_destroy(self, instance: Edit) -> None:
        options = UndoSerializer(data=self.request.query_params)
        options.is_valid(raise_exception=True)
        history.undo(instance, **options.validated_data)


@extend_schema(responses=EditSerializer(many=True))
@api_view()
def edits(request: Request, pk: int) -> Response:
    """Oldest first."""
    return Response(
        EditSerializer(get_object_or_404(Collection, pk=pk).edits.only("what"), many=True).data
    )


@extend_schema(parameters=FILTERS, request=StintsSerializer, responses=OpenApiTypes.OBJECT)
@api_view(["GET", "POST"])
def changes(request: Request, pk: int) -> Response:
    """Where the hand changes along its pages. Posting names stints."""
    collection = get_object_or_404(Collection, pk=pk)
    if request.method == "POST":
        stints.name_pages(collection, _named(request))
        return Response(status=204)
    return _course(stints.along_pages(collection, Query.parse(request.query_params.dict())))


@extend_schema(request=DismissalSerializer, responses={204: None})
@api_view(["POST"])
def dismissal(request: Request, pk: int) -> Response:
    """Dismiss a change of hand that is proposed along its pages."""
    given = parsed(DismissalSerializer, request)
    stints.dismiss_at_page(get_object_or_404(Collection, pk=pk), given["step"], given["dismissed"])
    return Response(status=204)


@extend_schema(request=PlateSerializer, responses=REPORT)
@api_view(["POST"])
def plate(request: Request) -> HttpResponse:
    """Forms with their captions, as a PDF."""
    given = parsed(PlateSerializer, request)
    cells = [(own["document"], validate_box(own["box"]), own["caption"]) for own in given["cells"]]
    return report_response("plate", plates.content(given["title"], cells), "pdf")


def _named(request: Request) -> list[stints.NamedStint]:
    return [stints.NamedStint(**stint) for stint in parsed(StintsSerializer, request)["stints"]]


def _course(course: stints.Course) -> Response:
    values = {
        name: [None if np.isnan(one) else round(one, 4) for one in own.tolist()]
        for name, own in course.values.items()
    }
    return Response(
        {
            "steps": [asdict(step) for step in course.steps],
            "changes": [
                asdict(change) | {"accepted": course.is_accepted(change)}
                for change in course.changes
            ],
            "dismissed": [asdict(change) for change in course.dismissed],
            "drift": course.sequence.drift(),
            "values": values,
        }
    )
