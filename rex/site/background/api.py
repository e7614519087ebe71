"""Follow and cancel jobs over the REST API."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from rex.site.background import jobs
from rex.site.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = (
            "id",
            "kind",
            "title",
            "state",
            "finished",
            "cancelling",
            "message",
            "done",
            "total",
            "seconds_left",
            "created",
        )


class JobViewSet(viewsets.ReadOnlyModelViewSet[Job]):
    """Long work, newest first."""

    queryset = Job.objects.order_by("-pk")
    serializer_class = JobSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Ask a job to stop. What it has finished is kept."""
        job = self.get_object()
        jobs.cancel(job)
        return Response(JobSerializer(job).data)
