"""The addresses of cases, runs and evaluations, as pages and in the API."""

from django.urls import include, path
from rest_framework.routers import SimpleRouter

from rex.site.accounts.sharing import leave, share
from verification.cases import api as cases_api
from verification.cases import log, pictures
from verification.cases import views as case_views
from verification.identification import api as runs_api
from verification.identification import views as run_views
from verification.models import Case
from verification.signatures import api as signatures_api
from verification.signatures import views as signature_views

SHARING = {"model": Case, "on_change": log.record_sharing}

router = SimpleRouter()
router.register("identifications", runs_api.IdentificationViewSet, "api-identification")
router.register("suggestions", runs_api.SuggestionViewSet, "api-suggestion")
router.register("evaluations", runs_api.EvaluationViewSet, "api-evaluation")
router.register("validations", runs_api.ValidationViewSet, "api-validation")
router.register("cases", cases_api.CaseViewSet, "api-case")
router.register("exhibits", cases_api.ExhibitViewSet, "api-exhibit")
router.register("examinations", cases_api.ExaminationViewSet, "api-examination")
router.register("crops", cases_api.CropViewSet, "api-crop")
router.register(
    "signature-evaluations", signatures_api.SignatureEvaluationViewSet, "api-signature-evaluation"
)

urlpatterns = [
    path("cases/", case_views.home, name="cases"),
    path("cases/<int:pk>/", case_views.case, name="case"),
    path("cases/<int:pk>/chart/", case_views.chart, name="chart"),
    path("cases/<int:pk>/log/", case_views.log, name="log"),
    path("cases/<int:pk>/files/<slug:digest>.jpg", pictures.file, name="case-file"),
    path("cases/<int:pk>/share/", share, SHARING, name="share-case"),
    path("cases/<int:pk>/leave/", leave, SHARING, name="leave-case"),
    path("results/<int:pk>/", case_views.result, name="result"),
    path("exhibits/<int:pk>/box/", case_views.boxing, name="boxing"),
    path("exhibits/<int:pk>/ink.jpg", pictures.ink, name="exhibit-ink"),
    path("exhibits/<int:pk>/original", pictures.original, name="exhibit-original"),
    path("crops/<int:pk>.jpg", pictures.crop, name="crop"),
    path("validation/", signature_views.home, name="validation"),
    path(
        "signatures/evaluations/<int:pk>/", signature_views.evaluation, name="signature-evaluation"
    ),
    path("collections/<int:pk>/identify/", run_views.identify, name="identify"),
    path("collections/<int:pk>/evaluate/", run_views.evaluate, name="evaluate"),
    path("collections/<int:pk>/validate/", run_views.validate, name="validate"),
    path("api/", include(router.urls)),
]
