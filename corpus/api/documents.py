"""Documents over the API: reading one, changing its labels, and deleting it."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.percentiles import standings
from corpus.documents import deleting, measurements
from corpus.labels.editing import edit_labels
from corpus.models import Document
from rex.site.api import validate_request


class StandingSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(allow_null=True)
    uncertainty = serializers.FloatField(allow_null=True, help_text="The standard error.")
    reason = serializers.CharField(help_text="Why there is no value.")
    words = serializers.CharField()
    percentile = serializers.FloatField(allow_null=True, help_text="Within the collection.")
    reference_percentile = serializers.FloatField(allow_null=True, help_text="Among IAM's writers.")


class LabelsSerializer(serializers.Serializer[Any]):
    writer = serializers.CharField(required=False, allow_blank=True)
    metadata = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Only the names given change. An empty value removes one.",
    )
    was = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Labels as you last saw them. If one has changed since, nothing is saved.",
    )


class ListedDocumentSerializer(serializers.ModelSerializer[Document]):
    metadata = serializers.DictField(child=serializers.CharField())
    values = serializers.SerializerMethodField()
    model_labelled = serializers.SerializerMethodField(help_text="Its `writer` and `confidence`.")

    class Meta:
        model = Document
        fields = (
            "id",
            "collection",
            "file",
            "page",
            "pages",
            "part",
            "writer",
            "model_labelled",
            "metadata",
            "values",
        )

    def get_model_labelled(self, document: Document) -> dict[str, str | float] | None:
        guess = catalogue_of(document.collection).guesses.get(document.pk)
        if not guess:
            return None
        writer, confidence = guess
        return {"writer": writer, "confidence": confidence}

    def get_values(self, document: Document) -> dict[str, float | None]:
        values = measurements.values_of(document)
        return {name: measurement.value for name, measurement in values.items()}


class DocumentSerializer(ListedDocumentSerializer):
    sha256 = serializers.CharField(source="digest")
    descriptors = serializers.SerializerMethodField()
    profile = serializers.SerializerMethodField()

    class Meta:
        model = Document
        fields = (
            *ListedDocumentSerializer.Meta.fields,
            "sha256",
            "pipeline",
            "skew",
            "dpi",
            "descriptors",
            "profile",
            "preparation",
            "transcription",
            "parent",
        )

    @extend_schema_field(serializers.DictField(child=StandingSerializer()))
    def get_descriptors(self, document: Document) -> dict[str, Any]:
        return {name: asdict(standing) for name, standing in standings(document).items()}

    def get_profile(self, document: Document) -> list[float]:
        return measurements.profile_of(document)


class DocumentViewSet(
    mixins.RetrieveModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Document]
):
    """One page, with its descriptors, percentiles and profile. Deleting removes its file too."""

    queryset = Document.objects.select_related("collection")
    serializer_class = DocumentSerializer

    @extend_schema(request=LabelsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change the writer or the metadata."""
        document = self.get_object()
        fields = validate_request(LabelsSerializer, request)
        edit_labels(document, fields.get("writer"), fields.get("metadata", {}), fields.get("was"))
        return Response(DocumentSerializer(document).data)

    def perform_destroy(self, instance: Document) -> None:
        deleting.delete_document(instance)
