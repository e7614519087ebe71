from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from rex.site.jobs_api import JobViewSet

router = SimpleRouter()
router.register("jobs", JobViewSet, "api-job")

urlpatterns = [
    path("", include("corpus.urls")),
    path("", include("verification.urls")),
    path("api/", SpectacularSwaggerSplitView.as_view(), name="api"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/", include(router.urls)),
    path("favicon.ico", RedirectView.as_view(url="/static/icon.svg")),
]
