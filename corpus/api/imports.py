"""Imports over the API: from uploaded files, from a IIIF server, and of the demo."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, parsers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.importing import report, start
from corpus.importing.staging import Staging
from corpus.models import Collection, Import
from rex.errors import InputError
from rex.limits import MAX_TABLE_BYTES
from rex.site.accounts.access import Level
from rex.site.api import ReachableField, validate_request, without_example
from rex.site.background.api import JobSerializer


class UploadSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), default=list, help_text="Or archives."
    )
    paths = without_example(
        serializers.ListField(
            child=serializers.CharField(trim_whitespace=False, allow_blank=True),
            default=list,
            help_text="One to a file, to keep its folders in its name.",
        ),
        type="array",
        items={"type": "string"},
        example=[],
    )
    upload = without_example(
        serializers.UUIDField(required=False, help_text="Of files that were sent before."),
        type="string",
    )


class IntoSerializer(serializers.Serializer[Any]):
    into = without_example(
        ReachableField(
            Level.EDIT,
            queryset=Collection.objects.all(),
            default=None,
            allow_null=True,
            help_text="The id of a collection, in place of its name. It may be another owner's.",
        ),
        type="integer",
    )
    dpi = without_example(
        serializers.FloatField(
            default=None, allow_null=True, help_text="Overrides the files' own resolution."
        ),
        type="number",
    )


class StartSerializer(UploadSerializer, IntoSerializer):
    collection = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="The name of one of your own, which is made if need be. By default, a new one.",
    )
    labels = serializers.FileField(required=False, help_text="CSV or XLSX, with a column `file`.")
    folder = without_example(
        serializers.CharField(
            default="",
            allow_blank=True,
            help_text="The name of the folder that the paths begin in.",
        ),
        type="string",
    )


class AddressSerializer(IntoSerializer):
    address = serializers.CharField(max_length=2000, help_text="Of a IIIF manifest or collection.")
    collection = serializers.CharField(
        default="", allow_blank=True, help_text="By default, its label."
    )
    leaves = serializers.CharField(default="", allow_blank=True, help_text="Such as 1-20,33r-35v.")


class ImportSerializer(serializers.ModelSerializer[Import]):
    job = JobSerializer()
    skipped = serializers.SerializerMethodField()
    unmatched = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Import
        fields = ("id", "collection", "job", "skipped", "unmatched")

    def get_skipped(self, task: Import) -> list[dict[str, str | int]]:
        entries = report.skipped(task)
        return [{"file": entry.name, "page": entry.page, "cause": entry.cause} for entry in entries]


class ImportViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Import]):
    """An import's progress, its skipped files, and the labels that it could not use."""

    queryset = Import.objects.select_related("job")
    serializer_class = ImportSerializer
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=StartSerializer, responses={202: ImportSerializer})
    def create(self, request: Request) -> Response:
        """Import files, in the background."""
        fields = validate_request(StartSerializer, request)
        labels = read_table_upload(fields["labels"]) if "labels" in fields else None
        staging = stage_upload(fields)
        destination = fields["into"] or fields["collection"]
        task = start.import_upload(staging, destination, labels, fields["dpi"], fields["folder"])
        return _accepted(task)

    @extend_schema(
        request=UploadSerializer,
        responses=inline_serializer("Received", {"upload": serializers.UUIDField()}),
    )
    @action(detail=False, methods=["post"])
    def uploads(self, request: Request) -> Response:
        """Send files ahead, when one request cannot hold them all. Pass `upload` on each time."""
        staging = stage_upload(validate_request(UploadSerializer, request))
        return Response({"upload": staging.key})

    @extend_schema(request=AddressSerializer, responses={202: ImportSerializer})
    @action(
        detail=False,
        methods=["post"],
        parser_classes=[parsers.JSONParser, parsers.FormParser, parsers.MultiPartParser],
    )
    def iiif(self, request: Request) -> Response:
        """Import from a library's server, in the background."""
        fields = validate_request(AddressSerializer, request)
        destination = fields["into"] or fields["collection"]
        task = start.import_address(fields["address"], destination, fields["leaves"], fields["dpi"])
        return _accepted(task)

    @extend_schema(request=None, responses={202: ImportSerializer})
    @action(detail=False, methods=["post"])
    def demo(self, request: Request) -> Response:
        """Draw and import a synthetic collection."""
        return _accepted(start.import_demo())


def read_table_upload(file: UploadedFile[bytes]) -> start.Table:
    """Return a table's name and bytes. One byte over the limit is read, to show any excess."""
    return file.name or "labels", file.read(MAX_TABLE_BYTES + 1)


def stage_upload(fields: dict[str, Any]) -> Staging:
    """Put the files of an `UploadSerializer` into a new staging area, or into the one it names."""
    files = fields["files"]
    names = [path for path in fields["paths"] if path] or [file.name for file in files]
    if len(names) != len(files):
        raise InputError("Give one path to each file, or none.")
    staging = Staging(fields.get("upload"))
    contents = (file.chunks() for file in files)
    staging.receive(zip(names, contents, strict=True))
    return staging


def _accepted(task: Import) -> Response:
    """Answer that an import is queued. The server notices its job, and hands it to a worker."""
    return Response(ImportSerializer(task).data, status=202)
