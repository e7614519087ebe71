"""The reading room over the API: preparing pages, changes of hand, plates, and undoing."""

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

from corpus.api.documents import DocumentSerializer
from corpus.api.parameters import FILTERS, MAX_ID, parse_query
from corpus.editing import history, pages
from corpus.hands import stints
from corpus.letters import plates
from corpus.models import Collection, Document, Edit
from rex.boxes import validate_box
from rex.limits import MAX_NAME_LENGTH
from rex.site.api import ReachableField, fractions_field, validate_request
from rex.site.reports import REPORT_RESPONSES, report_response

MAX_CORNERS = 500  # of a region
MAX_ZONES = 100
MAX_CAPTION_LENGTH = 500  # characters


# The base of each change that can be applied to a range of pages at once.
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
        child=serializers.CharField(max_length=MAX_NAME_LENGTH),
        required=False,
        max_length=MAX_ZONES,
    )
    dpi = serializers.FloatField(required=False)


class SplitSerializer(RangeSerializer):
    # `at` is where the page is cut, as a share of its width.
    at = serializers.FloatField(default=0.5, min_value=0.05, max_value=0.95)
    right_first = serializers.BooleanField(default=False)


class RegionSerializer(RangeSerializer):
    use = serializers.ChoiceField(["include", "exclude", "unit"])
    corners = serializers.ListField(
        child=fractions_field(min_length=2, max_length=2), min_length=3, max_length=MAX_CORNERS
    )
    part = serializers.CharField(default="", allow_blank=True, max_length=MAX_NAME_LENGTH)
    writer = serializers.CharField(default="", allow_blank=True, max_length=MAX_NAME_LENGTH)


class StintSerializer(serializers.Serializer[Any]):
    steps = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID),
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
        min_value=0, max_value=MAX_ID, help_text="The document, or line from 0, after the change."
    )
    dismissed = serializers.BooleanField(default=True, help_text="False proposes it again.")


class UndoSerializer(serializers.Serializer[Any]):
    discard_labels = serializers.BooleanField(
        default=False, help_text="Delete a unit that it made, though labels were typed on it since."
    )


class CellSerializer(serializers.Serializer[Any]):
    document = ReachableField(queryset=Document.objects.all())
    box = fractions_field()
    caption = serializers.CharField(allow_blank=True, max_length=MAX_CAPTION_LENGTH)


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
        pages.adjust(self.get_object(), **validate_request(AdjustSerializer, request))
        return self._updated_document()

    @extend_schema(request=SplitSerializer)
    @action(detail=True, methods=["post"])
    def split(self, request: Request, pk: str) -> Response:
        pages.split(self.get_object(), **validate_request(SplitSerializer, request))
        return self._updated_document()

    @extend_schema(request=RegionSerializer)
    @action(detail=True, methods=["post"])
    def regions(self, request: Request, pk: str) -> Response:
        pages.add_region(self.get_object(), **validate_request(RegionSerializer, request))
        return self._updated_document()

    @action(
        detail=True,
        methods=["delete"],
        url_path=r"regions/(?P<use>include|exclude)/(?P<number>\d{1,3})",
    )
    def region(self, request: Request, pk: str, use: str, number: str) -> Response:
        pages.remove_region(self.get_object(), use, int(number), request.GET.get("was", ""))
        return self._updated_document()

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def changes(self, request: Request, pk: str) -> Response:
        """Where the hand changes along its lines."""
        return _course_response(stints.along_lines(self.get_object()))

    @extend_schema(request=StintsSerializer)
    @changes.mapping.post
    def accept(self, request: Request, pk: str) -> Response:
        """Name stints of its lines."""
        stints.name_lines(self.get_object(), _parse_stints(request))
        return self._updated_document()

    @extend_schema(request=DismissalSerializer)
    @action(detail=True, methods=["post"], url_path="changes/dismissal")
    def dismissal(self, request: Request, pk: str) -> Response:
        """Dismiss a change of hand that is proposed along its lines."""
        fields = validate_request(DismissalSerializer, request)
        stints.dismiss_at_line(self.get_object(), fields["step"], fields["dismissed"])
        return self._updated_document()

    def _updated_document(self) -> Response:
        """Read the document again, and answer with it as it is after the change."""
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
    collection = get_object_or_404(Collection, pk=pk)
    return Response(EditSerializer(collection.edits.only("what"), many=True).data)


@extend_schema(parameters=FILTERS, request=StintsSerializer, responses=OpenApiTypes.OBJECT)
@api_view(["GET", "POST"])
def changes(request: Request, pk: int) -> Response:
    """Where the hand changes along its pages. Posting names stints."""
    collection = get_object_or_404(Collection, pk=pk)
    if request.method == "POST":
        stints.name_pages(collection, _parse_stints(request))
        return Response(status=204)
    return _course_response(stints.along_pages(collection, parse_query(request)))


@extend_schema(request=DismissalSerializer, responses={204: None})
@api_view(["POST"])
def dismissal(request: Request, pk: int) -> Response:
    """Dismiss a change of hand that is proposed along its pages."""
    fields = validate_request(DismissalSerializer, request)
    collection = get_object_or_404(Collection, pk=pk)
    stints.dismiss_at_page(collection, fields["step"], fields["dismissed"])
    return Response(status=204)


@extend_schema(request=PlateSerializer, responses=REPORT_RESPONSES)
@api_view(["POST"])
def plate(request: Request) -> HttpResponse:
    """Forms with their captions, as a PDF."""
    fields = validate_request(PlateSerializer, request)
    cells = [
        (cell["document"], validate_box(cell["box"]), cell["caption"]) for cell in fields["cells"]
    ]
    return report_response("plate", plates.content(fields["title"], cells), "pdf")


def _parse_stints(request: Request) -> list[stints.NamedStint]:
    return [
        stints.NamedStint(**stint)
        for stint in validate_request(StintsSerializer, request)["stints"]
    ]


def _course_response(course: stints.Course) -> Response:
    detected = [
        asdict(change) | {"accepted": course.is_accepted(change)} for change in course.changes
    ]
    return Response(
        {
            "steps": [asdict(step) for step in course.steps],
            "changes": detected,
            "dismissed": [asdict(change) for change in course.dismissed],
            "drift": course.sequence.drift(),
            "values": {name: _round_for_json(values) for name, values in course.values.items()},
        }
    )


def _round_for_json(values: np.ndarray) -> list[float | None]:
    """Round the values, and put None where one was not measured, since JSON has no NaN."""
    return [None if np.isnan(value) else round(value, 4) for value in values.tolist()]
