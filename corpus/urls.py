from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from corpus.api import collections, descriptors, documents, hands, imports
from corpus.views import browse, document, images, pages, piles, similar

router = SimpleRouter()
router.register("collections", collections.CollectionViewSet, "api-collection")
router.register("documents", documents.DocumentViewSet, "api-document")
router.register("imports", imports.ImportViewSet, "api-import")

urlpatterns = [
    path("", pages.home, name="home"),
    path("descriptors/", pages.descriptors, name="descriptors"),
    re_path(r"^descriptors/(\w+)/(low|high)\.jpg$", images.example, name="example"),
    path("imports/<int:pk>/", pages.import_report, name="import"),
    path("collections/<int:pk>/", browse.browse, name="browse"),
    path("collections/<int:pk>/population/", browse.population, name="population"),
    path("collections/<int:pk>/similar/", similar.similar, name="similar"),
    path("collections/<int:pk>/hands/", piles.hands, name="hands"),
    path("collections/<int:pk>/manage/", pages.manage, name="manage"),
    path("documents/<int:pk>/", document.document, name="document"),
    path("documents/<int:pk>/sample.jpg", images.sample, name="sample"),
    path("documents/<int:pk>/original", images.original, name="original"),
    path("documents/<int:pk>/sheet", images.sheet),
    path("documents/<int:pk>/contour", images.contour),
    path("documents/<int:pk>/<slug:layer>/<int:level>/<int:column>/<int:row>", images.tile),
    path("api/collections/<int:pk>/similar/", hands.SimilarView.as_view()),
    path("api/collections/<int:pk>/hands/", hands.HandsView.as_view(), name="api-hands"),
    path("api/collections/<int:pk>/misfits/", hands.misfits),
    path("api/descriptors/", descriptors.descriptors),
    path("api/describe/", descriptors.describe_upload),
    path("api/", include(router.urls)),
]
