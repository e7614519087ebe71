from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from rex.site import manual
from rex.site.accounts import views as accounts
from rex.site.background.api import JobViewSet
from rex.site.serving.health import failed, health

handler500 = failed

router = SimpleRouter()
router.register("jobs", JobViewSet, "api-job")

urlpatterns = [
    path("", include("corpus.urls")),
    path("", include("verification.urls")),
    path("api/", SpectacularSwaggerSplitView.as_view(template_name="site/api.html"), name="api"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/", include(router.urls)),
    path("favicon.ico", RedirectView.as_view(url="/static/icon.svg"), name="icon"),
    path("health/", health, name="health"),
    path("manual/", manual.page, name="manual"),
    path("manual/<slug:name>", manual.page, name="manual-page"),
    path("manual/pictures/<slug:name>.jpg", manual.picture, name="manual-picture"),
    path("login/", accounts.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("invitation/<slug:secret>/", accounts.invitation, name="invitation"),
    path("account/", accounts.account, name="account"),
]
