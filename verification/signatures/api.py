"""Evaluations of signature methods over the REST API."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.imports import UploadSerializer, stage_upload
from corpus.models import Collection
from rex.site.api import ReachableField, validate_request
from rex.site.background.api import JobSerializer
from rex.site.reports import REPORT_RESPONSES, report_response
from verification.models import SignatureEvaluation
from verification.reports import validation
from verification.signatures import evaluating


class SetSerializer(UploadSerializer):
    title = serializers.CharField(default="uploaded signatures", max_length=200)
    methods = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Or `all`."
    )
    collection = ReachableField(
        queryset=Collection.objects.all(), required=False, help_text="In place of files."
    )
    studies = serializers.BooleanField(default=False, help_text="They take seven times as long.")


class SignatureEvaluationSerializer(serializers.ModelSerializer[SignatureEvaluation]):
    job = JobSerializer()

    class Meta:
        model = SignatureEvaluation
        fields = ("id", "job", "results", "skipped")


class SignatureEvaluationViewSet(viewsets.ReadOnlyModelViewSet[SignatureEvaluation]):
    """Error rates of methods on a labelled set."""

    queryset = SignatureEvaluation.objects.select_related("job").order_by("-pk")
    serializer_class = SignatureEvaluationSerializer
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=SetSerializer, responses={202: SignatureEvaluationSerializer})
    def create(self, request: Request) -> Response:
        """Evaluate in the background. A large set is sent ahead to `/api/imports/uploads/`."""
        fields = validate_request(SetSerializer, request)
        collection = fields.get("collection")
        title = collection.name if collection else fields["title"]
        staging = stage_upload(fields)
        evaluation = evaluating.start(
            title, collection, staging, fields["methods"], fields["studies"]
        )
        return Response(SignatureEvaluationSerializer(evaluation).data, status=202)

    @extend_schema(responses=REPORT_RESPONSES)
    @action(detail=True, url_path="report/(?P<form>pdf|json)")
    def report(self, request: Request, pk: str, form: str) -> HttpResponse:
        """Its validation, as `pdf` or `json`."""
        content = validation.signature_report(self.get_object())
        return report_response("validation", content, form)
