"""What the API takes and gives of a case."""

from typing import Any

from rest_framework import serializers

from corpus.models import Collection
from rex.limits import MAX_NAME_LENGTH, MAX_VALUE_LENGTH
from rex.site.api import ReachableField, fractions_field
from rex.site.background.api import JobSerializer
from verification.cases import privacy
from verification.models import Case, Crop, Examination, Exhibit, Kind, LogEntry

ROLES = Exhibit.Role.choices
LONG_TEXTS = ("question", "notes", "conclusion")
MAX_TEXT_LENGTH = 10 * MAX_VALUE_LENGTH  # characters in each of them
MAX_ARROWS = 20  # on a crop


class ExhibitSerializer(serializers.ModelSerializer[Exhibit]):
    sha256 = serializers.CharField(source="digest")

    class Meta:
        model = Exhibit
        fields = ("id", "kind", "role", "name", "sha256", "pages", "page", "box", "dpi", "problem")


class ListedExaminationSerializer(serializers.ModelSerializer[Examination]):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Examination
        fields = ("id", "case", "kind", "method", "created", "by", "job")


class ExaminationSerializer(ListedExaminationSerializer):
    results = serializers.SerializerMethodField()

    class Meta:
        model = Examination
        fields = (*ListedExaminationSerializer.Meta.fields, "exhibits", "results")

    def get_results(self, examination: Examination) -> list[dict[str, Any]]:
        return [
            {"id": result.pk, "exhibit": result.exhibit["title"]} | privacy.readable_figures(result)
            for result in examination.results.defer("why")
        ]


class CaseSerializer(serializers.ModelSerializer[Case]):
    exhibits = ExhibitSerializer(many=True, read_only=True)
    examinations = ListedExaminationSerializer(many=True, read_only=True)

    class Meta:
        model = Case
        fields = ("id", "title", *LONG_TEXTS, "created", "exhibits", "examinations")
        read_only_fields = ("created",)
        extra_kwargs = {name: {"max_length": MAX_TEXT_LENGTH} for name in LONG_TEXTS}  # noqa: RUF012

    def to_representation(self, instance: Case) -> dict[str, Any]:
        fields = super().to_representation(instance)
        if fields["notes"] and not privacy.may_read_notes(instance):
            fields["notes"] = ""
        return fields


class LogSerializer(serializers.ModelSerializer[LogEntry]):
    class Meta:
        model = LogEntry
        fields = ("at", "who", "what", "seal")


class FilesSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Kind.choices)
    role = serializers.ChoiceField(ROLES)
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))


class PlaceSerializer(serializers.Serializer[Any]):
    page = serializers.IntegerField(default=1)
    box = fractions_field(default=list, help_text="Left, top, right and foot, as shares.")
    role = serializers.ChoiceField(ROLES, required=False, help_text="Makes it a further exhibit,")
    kind = serializers.ChoiceField(Kind.choices, required=False, help_text="perhaps of this kind.")


class ResolutionSerializer(serializers.Serializer[Any]):
    dpi = serializers.FloatField(allow_null=True)


class MethodSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(default="", allow_blank=True)


class CompareSerializer(MethodSerializer):
    population = ReachableField(
        queryset=Collection.objects.all(),
        required=False,
        allow_null=True,
        help_text="A labelled collection.",
    )
    writer = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=MAX_NAME_LENGTH,
        help_text="The known writer's name in it.",
    )


class MarksSerializer(serializers.ModelSerializer[Crop]):
    remark = serializers.CharField(required=False, allow_blank=True, max_length=MAX_VALUE_LENGTH)
    arrows = serializers.ListField(
        child=fractions_field(min_length=4, max_length=4),
        required=False,
        max_length=MAX_ARROWS,
        help_text="Each is x and y of its tail and its tip, as shares of the crop.",
    )

    class Meta:
        model = Crop
        fields = ("row", "remark", "arrows")


class CropSerializer(MarksSerializer):
    box = fractions_field()

    class Meta:
        model = Crop
        fields = ("id", "row", "page", "box", "remark", "arrows")
