"""Cases over the REST API."""

import tempfile
from typing import Any

from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, parsers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.hands import FileSerializer
from corpus.catalogue.query import whole_number
from rex.boxes import parse_box
from rex.errors import InputError
from rex.site.api import acting_username, on_disk, safe_file_name, validate_request
from rex.site.reports import REPORT_RESPONSES, report_response
from verification.cases import archive, chart, examining, keeping, log, privacy
from verification.cases.serializers import (
    CaseSerializer,
    CompareSerializer,
    CropSerializer,
    ExaminationSerializer,
    ExhibitSerializer,
    FilesSerializer,
    LogSerializer,
    MarksSerializer,
    MethodSerializer,
    PlaceSerializer,
    ResolutionSerializer,
)
from verification.models import Case, Crop, Examination, Exhibit, Kind
from verification.reports import casework


class CaseViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Case]):
    """Exhibits, and the examinations of them. Deleting a case removes its files."""

    queryset = Case.objects.prefetch_related("exhibits", "examinations__job").order_by("-pk")
    serializer_class = CaseSerializer

    def create(self, request: Request) -> Response:
        case = keeping.open_case(
            acting_username(request), **validate_request(CaseSerializer, request)
        )
        return Response(CaseSerializer(case).data, status=201)

    def partial_update(self, request: Request, pk: str) -> Response:
        texts = validate_request(CaseSerializer, request, partial=True)
        case = keeping.edit_case(self.get_object(), acting_username(request), **texts)
        return Response(CaseSerializer(case).data)

    def perform_destroy(self, instance: Case) -> None:
        keeping.delete_case(instance)

    @extend_schema(request=FilesSerializer)
    @action(detail=True, methods=["post"], parser_classes=[parsers.MultiPartParser])
    def exhibits(self, request: Request, pk: str) -> Response:
        """Add scans, PDFs or pen data. A bad file is named, and the others are kept."""
        case = self.get_object()
        upload = validate_request(FilesSerializer, request)
        kind, role = upload["kind"], upload["role"]
        complaints = []
        for file in upload["files"]:
            try:
                with on_disk(file) as path:
                    keeping.add_exhibit(case, acting_username(request), kind, role, file.name, path)
            except InputError as error:
                complaints.append(f"{error}.")
        if complaints:
            raise InputError(" ".join(complaints))
        return Response(CaseSerializer(self.get_object()).data)

    @extend_schema(request=CompareSerializer, responses={202: ExaminationSerializer})
    @action(detail=True, methods=["post"])
    def compare(self, request: Request, pk: str) -> Response:
        """Examine its handwriting, in the background."""
        return self._start(Kind.HANDWRITING, validate_request(CompareSerializer, request))

    @extend_schema(request=MethodSerializer, responses={202: ExaminationSerializer})
    @action(detail=True, methods=["post"])
    def verify(self, request: Request, pk: str) -> Response:
        """Examine its signatures, in the background."""
        return self._start(Kind.SIGNATURE, validate_request(MethodSerializer, request))

    @extend_schema(responses=LogSerializer(many=True))
    @action(detail=True)
    def log(self, request: Request, pk: str) -> Response:
        case = self.get_object()
        entries = privacy.readable_log(case, case.log.all())
        return Response(LogSerializer(entries, many=True).data)

    @extend_schema(
        parameters=[OpenApiParameter("notes", bool, description="With the private notes.")],
        responses={200: OpenApiTypes.BINARY},
    )
    @action(detail=True)
    def archive(self, request: Request, pk: str) -> FileResponse:
        """The whole case as one ZIP."""
        case = self.get_object()
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        with_notes = request.query_params.get("notes") == "true" and privacy.may_read_notes(case)
        archive.export_case(case, acting_username(request), file, with_notes)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=safe_file_name(f"{case.title}.zip"))

    @extend_schema(request=FileSerializer, responses={201: CaseSerializer})
    @action(
        detail=False, methods=["post"], url_path="import", parser_classes=[parsers.MultiPartParser]
    )
    def take_in(self, request: Request) -> Response:
        """Make a new case from an archive."""
        file = validate_request(FileSerializer, request)["file"]
        with on_disk(file) as path:
            case = archive.import_case(path, file.name, acting_username(request))
        return Response(CaseSerializer(case).data, status=201)

    def _start(self, kind: str, options: dict[str, Any]) -> Response:
        examination = examining.start(
            self.get_object(), acting_username(self.request), kind, **options
        )
        return Response(ExaminationSerializer(examination).data, status=202)


class ExaminationViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Examination]):
    """One run, with a result to each questioned exhibit. It never changes."""

    queryset = Examination.objects.select_related("job", "case")
    serializer_class = ExaminationSerializer

    @extend_schema(responses=REPORT_RESPONSES)
    @action(detail=True, url_path="report/(?P<form>pdf|json)")
    def report(self, request: Request, pk: str, form: str) -> HttpResponse:
        """As `pdf` or `json`."""
        examination = self.get_object()
        content = casework.report_content(examination, acting_username(request))
        response = report_response("casework", content, form)
        number = content["examination"]["number"]
        log.record(
            examination.case, acting_username(request), f"Made a report of examination {number}."
        )
        return response


class ExhibitViewSet(mixins.DestroyModelMixin, viewsets.GenericViewSet[Exhibit]):
    queryset = Exhibit.objects.select_related("case")
    serializer_class = ExhibitSerializer

    @extend_schema(request=ResolutionSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Give its file's resolution, for the chart."""
        exhibit = self.get_object()
        keeping.set_dpi(
            exhibit, acting_username(request), **validate_request(ResolutionSerializer, request)
        )
        return Response(ExhibitSerializer(exhibit).data)

    def perform_destroy(self, instance: Exhibit) -> None:
        keeping.remove_exhibit(instance, acting_username(self.request))

    @extend_schema(request=PlaceSerializer)
    @action(detail=True, methods=["post"])
    def box(self, request: Request, pk: str) -> Response:
        """Use only a part of one page."""
        exhibit = self.get_object()
        keeping.box_exhibit(
            exhibit, acting_username(request), **validate_request(PlaceSerializer, request)
        )
        return Response(ExhibitSerializer(exhibit).data)

    @extend_schema(request=CropSerializer, responses={201: CropSerializer})
    @action(detail=True, methods=["post"])
    def crops(self, request: Request, pk: str) -> Response:
        """Add a part of it to the chart."""
        crop = chart.add_crop(
            self.get_object(), acting_username(request), **validate_request(CropSerializer, request)
        )
        return Response(CropSerializer(crop).data, status=201)

    @extend_schema(
        parameters=[OpenApiParameter("box", required=True), OpenApiParameter("page", int)],
        responses=OpenApiTypes.OBJECT,
    )
    @action(detail=True)
    def elsewhere(self, request: Request, pk: str) -> Response:
        """Where the form in a box occurs in the case's exhibits."""
        exhibit = self.get_object()
        query = request.query_params.dict()
        page = whole_number(query, "page") or 1
        matches = chart.find_elsewhere(exhibit, page, parse_box(query.get("box", "")))
        return Response({"found": [match | {"exhibit": match["exhibit"].pk} for match in matches]})


class CropViewSet(mixins.DestroyModelMixin, viewsets.GenericViewSet[Crop]):
    queryset = Crop.objects.select_related("exhibit__case")
    serializer_class = CropSerializer

    @extend_schema(request=MarksSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        crop = self.get_object()
        chart.edit_crop(
            crop,
            acting_username(request),
            **validate_request(MarksSerializer, request, partial=True),
        )
        return Response(CropSerializer(crop).data)

    def perform_destroy(self, instance: Crop) -> None:
        chart.remove_crop(instance, acting_username(self.request))
