"""Signature cases and evaluations over the REST API."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.imports import UploadSerializer, receive
from corpus.models import Collection
from rex.errors import InputError
from rex.signatures.methods import DEFAULT, LABELS
from rex.site.api import on_disk, parsed
from rex.site.jobs_api import JobSerializer
from verification.models import Case, Exhibit, SignatureEvaluation
from verification.signatures import cases, evaluating

ROLES = Exhibit.Role.choices


class ExhibitSerializer(serializers.ModelSerializer[Exhibit]):
    class Meta:
        model = Exhibit
        fields = ("id", "role", "name", "pages", "page", "box", "problem", "verdict")


class CaseSerializer(serializers.ModelSerializer[Case]):
    job = JobSerializer(read_only=True)
    exhibits = ExhibitSerializer(many=True, read_only=True)

    class Meta:
        model = Case
        fields = ("id", "title", "created", "method", "job", "exhibits")
        read_only_fields = ("method",)


class FilesSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(ROLES)
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))


class PlaceSerializer(serializers.Serializer[Any]):
    page = serializers.IntegerField(default=1)
    box = serializers.ListField(
        child=serializers.FloatField(),
        default=list,
        help_text="Left, top, right and foot, as shares.",
    )
    role = serializers.ChoiceField(ROLES, required=False, help_text="Makes it a further exhibit.")


class MethodSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(default=DEFAULT, help_text=", ".join(LABELS))


class SetSerializer(UploadSerializer):
    title = serializers.CharField(default="uploaded signatures", max_length=200)
    methods = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Or `all`."
    )
    collection = serializers.PrimaryKeyRelatedField(
        queryset=Collection.objects.all(), required=False, help_text="In place of files."
    )
    studies = serializers.BooleanField(default=False, help_text="They take seven times as long.")


class SignatureEvaluationSerializer(serializers.ModelSerializer[SignatureEvaluation]):
    job = JobSerializer()

    class Meta:
        model = SignatureEvaluation
        fields = ("id", "job", "results", "skipped")


class CaseViewSet(
    mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Case]
):
    """Known and questioned signatures. A questioned one gets a `verdict` once it is verified."""

    queryset = Case.objects.select_related("job").prefetch_related("exhibits").order_by("-pk")
    serializer_class = CaseSerializer

    def perform_destroy(self, instance: Case) -> None:
        cases.delete(instance)

    @extend_schema(request=FilesSerializer)
    @action(detail=True, methods=["post"], parser_classes=[parsers.MultiPartParser])
    def exhibits(self, request: Request, pk: str) -> Response:
        """Add scans, PDFs or pen data. A bad file is named, and the others are kept."""
        case, given, refused = self.get_object(), parsed(FilesSerializer, request), []
        for file in given["files"]:
            try:
                with on_disk(file) as path:
                    cases.add(case, given["role"], file.name, path)
            except InputError as error:
                refused.append(f"{error}.")
        if refused:
            raise InputError(" ".join(refused))
        return Response(CaseSerializer(self.get_object()).data)

    @extend_schema(request=MethodSerializer, responses={202: CaseSerializer})
    @action(detail=True, methods=["post"])
    def verify(self, request: Request, pk: str) -> Response:
        """Judge its questioned signatures, in the background."""
        cases.start(self.get_object(), **parsed(MethodSerializer, request))
        return Response(CaseSerializer(self.get_object()).data, status=202)


class ExhibitViewSet(mixins.DestroyModelMixin, viewsets.GenericViewSet[Exhibit]):
    queryset = Exhibit.objects.all()
    serializer_class = ExhibitSerializer

    def perform_destroy(self, instance: Exhibit) -> None:
        cases.remove(instance)

    @extend_schema(request=PlaceSerializer)
    @action(detail=True, methods=["post"])
    def box(self, request: Request, pk: str) -> Response:
        """Box the signature on a page."""
        placed = cases.place(self.get_object(), **parsed(PlaceSerializer, request))
        return Response(ExhibitSerializer(placed).data)


class SignatureEvaluationViewSet(viewsets.ReadOnlyModelViewSet[SignatureEvaluation]):
    """Error rates of methods on a labelled set."""

    queryset = SignatureEvaluation.objects.select_related("job").order_by("-pk")
    serializer_class = SignatureEvaluationSerializer
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=SetSerializer, responses={202: SignatureEvaluationSerializer})
    def create(self, request: Request) -> Response:
        """Evaluate in the background. A large set is sent ahead to `/api/imports/uploads/`."""
        given = parsed(SetSerializer, request)
        stored = given.get("collection")
        title = stored.name if stored else given["title"]
        own = evaluating.start(title, stored, receive(given), given["methods"], given["studies"])
        return Response(SignatureEvaluationSerializer(own).data, status=202)
