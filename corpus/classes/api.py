"""Classes and quizzes over the REST API."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.classes import activities, quizzes
from corpus.models import Activity, Collection
from rex.limits import MAX_VALUE_LENGTH
from rex.site.accounts.access import Level
from rex.site.api import ReachableField, validate_request

MAX_QUESTIONS = 30


class ActivitySerializer(serializers.ModelSerializer[Activity]):
    links = serializers.SerializerMethodField()
    outcome = serializers.SerializerMethodField(help_text="Of a quiz.")

    class Meta:
        model = Activity
        fields = ("id", "collection", "text", "open_until", "links", "outcome")

    def get_links(self, activity: Activity) -> list[str]:
        return activities.links(self.context["request"], activity) if activity.is_open else []

    def get_outcome(self, activity: Activity) -> dict[str, Any] | None:
        return quizzes.outcome(activity) if activity.questions else None


class ClassSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    text = serializers.CharField(default="", allow_blank=True, max_length=MAX_VALUE_LENGTH)


class QuizSerializer(serializers.Serializer[Any]):
    collection = ReachableField(Level.OWN, queryset=Collection.objects.all())
    kind = serializers.ChoiceField(list(quizzes.CHOICES), default="hands")
    count = serializers.IntegerField(
        default=10, min_value=quizzes.MIN_QUESTIONS, max_value=MAX_QUESTIONS
    )


class OpeningSerializer(serializers.Serializer[Any]):
    open = serializers.BooleanField(help_text="To the holders of its link, for three hours.")


class ActivityViewSet(
    mixins.RetrieveModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Activity]
):
    """A class or a quiz. Deleting a class deletes its collection."""

    queryset = Activity.objects.select_related("collection")
    serializer_class = ActivitySerializer

    @extend_schema(request=ClassSerializer)
    def create(self, request: Request) -> Response:
        """Start a class, closed."""
        activity = activities.start_class(**validate_request(ClassSerializer, request))
        return Response(self.get_serializer(activity).data, status=201)

    @extend_schema(request=QuizSerializer)
    @action(detail=False, methods=["post"])
    def quiz(self, request: Request) -> Response:
        """Draw a quiz, closed."""
        quiz = quizzes.start_quiz(**validate_request(QuizSerializer, request))
        return Response(self.get_serializer(quiz).data, status=201)

    @extend_schema(request=OpeningSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        activity = self.get_object()
        activities.set_open(activity, validate_request(OpeningSerializer, request)["open"])
        return Response(self.get_serializer(activity).data)

    def perform_destroy(self, instance: Activity) -> None:
        activities.delete(instance)
