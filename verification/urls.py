from django.urls import include, path
from rest_framework.routers import SimpleRouter

from verification import api, views

router = SimpleRouter()
router.register("identifications", api.IdentificationViewSet, "api-identification")
router.register("suggestions", api.SuggestionViewSet, "api-suggestion")
router.register("evaluations", api.EvaluationViewSet, "api-evaluation")

urlpatterns = [
    path("collections/<int:pk>/identify/", views.identify, name="identify"),
    path("collections/<int:pk>/evaluate/", views.evaluate, name="evaluate"),
    path("api/", include(router.urls)),
]
