from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from verification import api, views
from verification.signatures import api as signatures_api
from verification.signatures import views as signatures

router = SimpleRouter()
router.register("identifications", api.IdentificationViewSet, "api-identification")
router.register("suggestions", api.SuggestionViewSet, "api-suggestion")
router.register("evaluations", api.EvaluationViewSet, "api-evaluation")
router.register("cases", signatures_api.CaseViewSet, "api-case")
router.register("exhibits", signatures_api.ExhibitViewSet, "api-exhibit")
router.register(
    "signature-evaluations", signatures_api.SignatureEvaluationViewSet, "api-signature-evaluation"
)

urlpatterns = [
    path("signatures/", signatures.home, name="signatures"),
    path("signatures/cases/<int:pk>/", signatures.case, name="case"),
    path("signatures/exhibits/<int:pk>/", signatures.verdict, name="verdict"),
    path("signatures/exhibits/<int:pk>/box/", signatures.boxing, name="boxing"),
    re_path(
        r"^signatures/exhibits/(\d{1,15})/(page|ink)\.jpg$", signatures.picture, name="exhibit"
    ),
    path("signatures/evaluations/<int:pk>/", signatures.evaluation, name="signature-evaluation"),
    path("collections/<int:pk>/identify/", views.identify, name="identify"),
    path("collections/<int:pk>/evaluate/", views.evaluate, name="evaluate"),
    path("api/", include(router.urls)),
]
