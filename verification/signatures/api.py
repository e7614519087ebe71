"""Evaluations of signature methods over the REST API."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.imports import UploadSerializer, stage_upload
from corpus.models import Collection
from rex.site.api import ReachableField, parsed
from rex.site.background.api import JobSerializer
from rex.site.reports import REPORT, report_response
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
        given = parsed(SetSerializer, request)
        stored = given.get("collection")
        title = stored.name if stored else given["title"]
        own = evaluating.start(
            title, stored, stage_upload(given), given["methods"], given["studies"]
        )
        return Response(SignatureEvaluationSerializer(own).data, status=202)

    @extend_schema(responses=REPORT)
    @action(detail=True, url_path="report/(?P<form>pdf|json)")
    def report(self, request: Request, pk: str, form: str) -> HttpResponse:
        """Its validation, as `pdf` or `json`."""
        return report_response("validation", validation.of_signatures(self.get_object()), form)
