"""Identification, evaluation and validation over the REST API."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.collections import Pages
from corpus.models import Collection, Suggestion
from rex.site.access import Level
from rex.site.api import Reachable, parsed
from rex.site.jobs_api import JobSerializer
from rex.site.reports import REPORT, served
from rex.writers.methods import DEFAULT, METHODS
from verification import evaluating, identifying, reviewing
from verification.handwriting import validating
from verification.models import Run
from verification.reports import validation


class RunSerializer(serializers.ModelSerializer[Run]):
    collection = Reachable(Level.EDIT, queryset=Collection.objects.all())
    method = serializers.ChoiceField(list(METHODS), default=DEFAULT)
    job = JobSerializer(read_only=True)
    results = serializers.ListField(child=serializers.DictField(), read_only=True)

    class Meta:
        model = Run
        fields = ("id", "collection", "method", "job", "results")


class SuggestionSerializer(serializers.ModelSerializer[Suggestion]):
    file = serializers.CharField(source="document.file")
    model_labelled_writer = serializers.CharField(source="writer")
    runners_up = serializers.ListField(child=serializers.CharField())
    state = serializers.CharField()

    class Meta:
        model = Suggestion
        fields = (
            *("id", "document", "file", "model_labelled_writer", "confidence"),
            *("none_of_these", "stranger", "runners_up", "state"),
        )


class AnswerSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(["accept", "correct", "reject"])
    writer = serializers.CharField(default="", help_text="For `correct`.")


class IdentificationViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Run]):
    """A run, with its rounds as `results`. Deleting undoes it, accepted labels included."""

    queryset = Run.objects.filter(job__kind="identify").select_related("job").order_by("-pk")
    serializer_class = RunSerializer

    @extend_schema(responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Name a collection's unlabelled documents, in the background."""
        run = identifying.start(**parsed(RunSerializer, request))
        return Response(RunSerializer(run).data, status=202)

    def perform_destroy(self, instance: Run) -> None:
        reviewing.undo(instance)

    @extend_schema(responses=SuggestionSerializer(many=True))
    @action(detail=True, pagination_class=Pages)
    def suggestions(self, request: Request, pk: str) -> Response:
        """Those that await an answer, most informative first."""
        queue: Any = reviewing.queue(self.get_object())
        return self.get_paginated_response(
            SuggestionSerializer(self.paginate_queryset(queue), many=True).data
        )


class SuggestionViewSet(viewsets.GenericViewSet[Suggestion]):
    queryset = Suggestion.objects.all()

    @extend_schema(request=AnswerSerializer, responses=SuggestionSerializer)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: str) -> Response:
        """Accept, correct or reject a suggestion."""
        reviewing.answer(suggestion := self.get_object(), **parsed(AnswerSerializer, request))
        return Response(SuggestionSerializer(suggestion).data)


class ValidationSerializer(RunSerializer):
    method = serializers.ChoiceField([*validating.CHOICES], default=validating.DEFAULT)


class ValidationViewSet(viewsets.ReadOnlyModelViewSet[Run]):
    """Error rates of the comparison of handwriting, with `results` by amount of writing."""

    queryset = Run.objects.filter(job__kind="validate").select_related("job").order_by("-pk")
    serializer_class = ValidationSerializer

    @extend_schema(responses={202: ValidationSerializer})
    def create(self, request: Request) -> Response:
        """Validate a method on a labelled collection, in the background."""
        run = validating.start(**parsed(ValidationSerializer, request))
        return Response(ValidationSerializer(run).data, status=202)

    @extend_schema(responses=REPORT)
    @action(detail=True, url_path="report/(?P<form>pdf|json)")
    def report(self, request: Request, pk: str, form: str) -> HttpResponse:
        """As `pdf` or `json`."""
        return served("validation", validation.of_handwriting(self.get_object()), form)


class EvaluationViewSet(viewsets.ReadOnlyModelViewSet[Run]):
    """A run, with a row of `results` to each share of the labels."""

    queryset = Run.objects.filter(job__kind="evaluate").select_related("job").order_by("-pk")
    serializer_class = RunSerializer

    @extend_schema(responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Evaluate a method on a labelled collection, in the background."""
        run = evaluating.start(**parsed(RunSerializer, request))
        return Response(RunSerializer(run).data, status=202)
