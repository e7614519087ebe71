"""Identification, evaluation and validation over the REST API."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.api.collections import ListPagination
from corpus.models import Collection, Suggestion
from rex.site.accounts.access import Level
from rex.site.api import ReachableField, validate_request
from rex.site.background.api import JobSerializer
from rex.site.reports import REPORT_RESPONSES, report_response
from rex.writers.identification.methods import DEFAULT, METHODS
from verification.handwriting import validating
from verification.identification import evaluating, identifying, reviewing
from verification.identification.runs import runs_of_kind
from verification.models import Run
from verification.reports import validation


class RunSerializer(serializers.ModelSerializer[Run]):
    collection = ReachableField(Level.EDIT, queryset=Collection.objects.all())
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
            "id",
            "document",
            "file",
            "model_labelled_writer",
            "confidence",
            "none_of_these",
            "stranger",
            "runners_up",
            "state",
        )


class AnswerSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(["accept", "correct", "reject"])
    writer = serializers.CharField(default="", help_text="For `correct`.")


class RunViewSet(viewsets.ReadOnlyModelViewSet[Run]):
    serializer_class: type[RunSerializer] = RunSerializer
    start: Callable[..., Run]  # Each subclass gives the function that starts its kind of run.

    @extend_schema(responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Start one on a collection, in the background."""
        run = self.start(**validate_request(self.serializer_class, request))
        return Response(self.serializer_class(run).data, status=202)


class IdentificationViewSet(mixins.DestroyModelMixin, RunViewSet):
    """A run, with its rounds as `results`. Deleting undoes it, accepted labels included."""

    queryset = runs_of_kind("identify")
    start = staticmethod(identifying.start)

    def perform_destroy(self, instance: Run) -> None:
        reviewing.undo(instance)

    @extend_schema(responses=SuggestionSerializer(many=True))
    @action(detail=True, pagination_class=ListPagination)
    def suggestions(self, request: Request, pk: str) -> Response:
        """Those that await an answer, most informative first."""
        queue: Any = reviewing.queue(self.get_object())
        page = self.paginate_queryset(queue)
        return self.get_paginated_response(SuggestionSerializer(page, many=True).data)


class SuggestionViewSet(viewsets.GenericViewSet[Suggestion]):
    queryset = Suggestion.objects.all()

    @extend_schema(request=AnswerSerializer, responses=SuggestionSerializer)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: str) -> Response:
        """Accept, correct or reject a suggestion."""
        suggestion = self.get_object()
        reviewing.answer(suggestion, **validate_request(AnswerSerializer, request))
        return Response(SuggestionSerializer(suggestion).data)

    @extend_schema(responses={200: SuggestionSerializer})
    @answer.mapping.delete
    def take_back(self, request: Request, pk: str) -> Response:
        """Take an answer back, with the writer that it gave."""
        suggestion = self.get_object()
        reviewing.take_back(suggestion)
        return Response(SuggestionSerializer(suggestion).data)


class ValidationSerializer(RunSerializer):
    method = serializers.ChoiceField(list(validating.METHOD_CHOICES), default=validating.DEFAULT)


class ValidationViewSet(RunViewSet):
    """Error rates of the comparison of handwriting, with `results` by amount of writing."""

    queryset = runs_of_kind("validate")
    serializer_class = ValidationSerializer
    start = staticmethod(validating.start)

    @extend_schema(responses=REPORT_RESPONSES)
    @action(detail=True, url_path="report/(?P<form>pdf|json)")
    def report(self, request: Request, pk: str, form: str) -> HttpResponse:
        """As `pdf` or `json`."""
        content = validation.handwriting_report(self.get_object())
        return report_response("validation", content, form)


class EvaluationViewSet(RunViewSet):
    """A run, with a row of `results` to each share of the labels."""

    queryset = runs_of_kind("evaluate")
    start = staticmethod(evaluating.start)
