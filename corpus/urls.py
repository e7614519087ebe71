"""The addresses of collections, documents and teaching. Each name has a rule of permission."""

from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from corpus.api import collections, descriptors, documents, editing, exploring, hands, imports
from corpus.classes import api as classes_api
from corpus.classes import views as classes_views
from corpus.models import Collection
from corpus.views import browse, document, images, pages, piles, reading_room, similar, teaching
from rex.site.accounts.sharing import leave, share

router = SimpleRouter()
router.register("collections", collections.CollectionViewSet, "api-collection")
router.register("documents", documents.DocumentViewSet, "api-document")
router.register("imports", imports.ImportViewSet, "api-import")
router.register("documents", editing.PreparingViewSet, "api-preparing")
router.register("edits", editing.EditViewSet, "api-edit")
router.register("gatherings", classes_api.ActivityViewSet, "api-activity")

urlpatterns = [
    # The start, and the pages of a collection.
    path("", pages.home, name="home"),
    path("descriptors/", pages.descriptors, name="descriptors"),
    re_path(r"^descriptors/(\w+)/(low|high)\.jpg$", images.example, name="example"),
    path("imports/<int:pk>/", pages.import_report, name="import"),
    path("collections/<int:pk>/", browse.browse, name="browse"),
    path("collections/<int:pk>/population/", browse.population, name="population"),
    path("collections/<int:pk>/similar/", similar.similar, name="similar"),
    path("collections/<int:pk>/hands/", piles.hands, name="hands"),
    path("collections/<int:pk>/manage/", pages.manage, name="manage"),
    path("collections/<int:pk>/changes/", reading_room.changes, name="changes"),
    path("collections/<int:pk>/table/", reading_room.table, name="table"),
    path("collections/<int:pk>/draw/", reading_room.draw, name="draw"),
    path("collections/<int:pk>/compare/", teaching.compare, name="compare"),
    path("collections/<int:pk>/share/", share, {"model": Collection}, name="share-collection"),
    path("collections/<int:pk>/leave/", leave, {"model": Collection}, name="leave-collection"),
    # Teaching: classes, quizzes, the lab, and what guests can reach.
    path("teach/", classes_views.teach, name="teach"),
    path("teach/<int:pk>/", classes_views.projector, name="activity"),
    path(
        "teach/<int:pk>/<int:question>/<int:number>.jpg", classes_views.picture, name="quiz-picture"
    ),
    path("lab/", teaching.lab, name="lab"),
    path("lab/<slug:name>/", teaching.lab, name="lesson"),
    path("", include("corpus.classes.urls")),
    # The pages and the pictures of a document.
    path("documents/<int:pk>/prepare/", reading_room.prepare, name="prepare"),
    path("documents/<int:pk>/lines/", reading_room.lines, name="lines"),
    path("documents/<int:pk>/plate/", reading_room.plate, name="plate"),
    path("documents/<int:pk>/image.jpg", images.image, name="image"),
    path("documents/<int:pk>/preview.jpg", images.preview, name="preview"),
    path("documents/<int:pk>/", document.document, name="document"),
    path("documents/<int:pk>/sample.jpg", images.sample, name="sample"),
    path("documents/<int:pk>/original", images.original, name="original"),
    path("documents/<int:pk>/sheet", images.geometry, name="sheet"),
    path("documents/<int:pk>/contour", images.contour, name="contour"),
    path(
        "documents/<int:pk>/<slug:layer>/<int:level>/<int:column>/<int:row>",
        images.tile,
        name="tile",
    ),
    # The API.
    path("api/collections/<int:pk>/similar/", hands.SimilarView.as_view(), name="api-similar"),
    path("api/collections/<int:pk>/hands/", hands.HandsView.as_view(), name="api-hands"),
    path("api/collections/<int:pk>/sort/", hands.sort, name="api-sort"),
    path("api/collections/<int:pk>/misfits/", hands.misfits, name="api-misfits"),
    path("api/collections/<int:pk>/edits/", editing.edits, name="api-edits"),
    path("api/collections/<int:pk>/changes/", editing.changes, name="api-changes"),
    path("api/collections/<int:pk>/changes/dismissal/", editing.dismissal, name="api-dismissal"),
    path("api/collections/<int:pk>/asked/", exploring.asked, name="api-asked"),
    path("api/collections/<int:pk>/drawn/", exploring.drawn, name="api-drawn"),
    path("api/collections/<int:pk>/compared/", exploring.compared, name="api-compared"),
    path("api/collections/<int:pk>/manifest.json", exploring.manifest, name="manifest"),
    path("api/plates/", editing.plate, name="api-plate"),
    path("api/lab/", exploring.reading, name="api-lab"),
    path("api/descriptors/", descriptors.descriptors, name="api-descriptors"),
    path("api/describe/", descriptors.describe_upload, name="api-describe"),
    path("api/", include(router.urls)),
]
