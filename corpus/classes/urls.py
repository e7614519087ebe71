"""The guests' addresses. On a laptop, they are all that the network can reach."""

from django.urls import path

from corpus.classes import guest_views
from rex.site.serving.health import failed

handler404 = guest_views.ended
handler500 = failed

urlpatterns = [
    path("join/<slug:token>/", guest_views.enter, name="guest"),
    path(
        "join/<slug:token>/<int:question>/<int:number>.jpg",
        guest_views.question_picture,
        name="guest-picture",
    ),
    path("join/<slug:token>/<str:key>/", guest_views.submission, name="guest-own"),
    path("join/<slug:token>/<str:key>/page.jpg", guest_views.submitted_picture, name="guest-page"),
]
