from django.urls import include, path
from rest_framework.routers import SimpleRouter

from rex.site.accounts.views import leave, share
from verification.cases import api as cases_api
from verification.cases import log, pictures
from verification.cases import views as cases
from verification.identification import api, views
from verification.models import Case
from verification.signatures import api as signatures_api
from verification.signatures import views as signatures

SHARING = {"model": Case, "on_change": log.record_sharing}

router = SimpleRouter()
router.register("identifications", api.IdentificationViewSet, "api-identification")
router.register("suggestions", api.SuggestionViewSet, "api-suggestion")
router.register("evaluations", api.EvaluationViewSet, "api-evaluation")
router.register("validations", api.ValidationViewSet, "api-validation")
router.register("cases", cases_api.CaseViewSet, "api-case")
router.register("exhibits", cases_api.ExhibitViewSet, "api-exhibit")
router.register("examinations", cases_api.ExaminationViewSet, "api-examination")
router.register("crops", cases_api.CropViewSet, "api-crop")
router.register(
    "signature-evaluations", signatures_api.SignatureEvaluationViewSet, "api-signature-evaluation"
)

urlpatterns = [
    path("cases/", cases.home, name="cases"),
    path("cases/<int:pk>/", cases.case, name="case"),
    path("cases/<int:pk>/chart/", cases.chart, name="chart"),
    path("cases/<int:pk>/log/", cases.log, name="log"),
    path("cases/<int:pk>/files/<slug:digest>.jpg", pictures.file, name="case-file"),
    path("cases/<int:pk>/share/", share, SHARING, name="share-case"),
    path("cases/<int:pk>/leave/", leave, SHARING, name="leave-case"),
    path("results/<int:pk>/", cases.result, name="result"),
    path("exhibits/<int:pk>/box/", cases.boxing, name="boxing"),
    path("exhibits/<int:pk>/ink.jpg", pictures.ink, name="exhibit-ink"),
    path("exhibits/<int:pk>/original", pictures.original, name="exhibit-original"),
    path("crops/<int:pk>.jpg", pictures.crop, name="crop"),
    path("validation/", signatures.home, name="validation"),
    path("signatures/evaluations/<int:pk>/", signatures.evaluation, name="signature-evaluation"),
    path("collections/<int:pk>/identify/", views.identify, name="identify"),
    path("collections/<int:pk>/evaluate/", views.evaluate, name="evaluate"),
    path("collections/<int:pk>/validate/", views.validate, name="validate"),
    path("api/", include(router.urls)),
]
