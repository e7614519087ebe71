"""Settings for a laptop, or by the variables in `docs/deployment.md` for an institution."""

import os
import secrets
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.utils.csp import CSP
from django.utils.functional import SimpleLazyObject

from rex.limits import MAX_FILES_PER_REQUEST
from rex.site.data.secret_key import secret_key

DATA_DIR = Path(os.environ.get("REX_DATA_DIR") or platformdirs.user_data_dir("rex", False))
DATA_DIR = DATA_DIR.expanduser().resolve()

DEBUG = False
# Lazy, so that `describe` stores nothing.
SECRET_KEY = os.environ.get("REX_SECRET_KEY") or SimpleLazyObject(lambda: secret_key(DATA_DIR))
URL = os.environ.get("REX_URL", "").rstrip("/")  # With one, everybody logs in.
# Without accounts, this keeps out the computer's other users. `rex serve` prints it.
ACCESS_TOKEN = os.environ.get("REX_TOKEN", "").strip() or secrets.token_urlsafe(24)
REDIS_URL = os.environ.get("REX_REDIS_URL", "")
BUCKET = os.environ.get("REX_BUCKET", "")

ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
if _public_host := urlsplit(URL).hostname:
    ALLOWED_HOSTS.append(_public_host)
CSRF_TRUSTED_ORIGINS = [URL] if URL else []
if URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_NAME = "rex_session"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

ROOT_URLCONF = "rex.site.urls"
USE_I18N = False
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rex.site",
    "corpus",
    "verification",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "rex.site.serving.guests.guest_urls_middleware",
    "rex.site.serving.same_origin.same_origin_middleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
    # Outside the session's middleware, so that it repeats the session's cookie too.
    "rex.site.serving.idempotency.IdempotencyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "rex.site.accounts.authentication.IdentityMiddleware",
    "rex.site.accounts.throttling.ThrottlingMiddleware",
    "rex.site.accounts.authorization.AuthorizationMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
CSRF_COOKIE_NAME = "rex_csrftoken"  # Every port of a host shares its cookies.
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:", "blob:"],  # Plotly exports through blobs.
    # The only inline styles. Plotly's style for maps, which Rex does not draw, stays blocked.
    "style-src": [
        CSP.SELF,
        "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='",  # empty, which Plotly then fills
        "'sha256-9xTiqzfwFaL2SGb1rmr8gysEwVVjIvqWAgmZgqFqpEE='",  # OpenSeadragon's one rule
    ],
    "object-src": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
}

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "rex.sqlite3",
        "OPTIONS": {
            # The site, the worker and commands all write: each takes the lock first, and waits.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        },
    }
}
if _database_url := os.environ.get("REX_DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(
        _database_url, conn_max_age=60, conn_health_checks=True
    )

# The cache of a bucket has a folder to itself, since old files in it are deleted.
MEDIA_ROOT = DATA_DIR / "cache" if BUCKET else DATA_DIR
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "rex.site.data.storage.WholeFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if BUCKET:
    STORAGES["default"] = {
        "BACKEND": "rex.site.data.bucket.BucketStorage",
        "OPTIONS": {"bucket_name": BUCKET},
    }
DATA_UPLOAD_MAX_NUMBER_FILES = MAX_FILES_PER_REQUEST

# A wheel has these two folders inside this app, and a checkout has them at its top.
_app_folder = Path(__file__).parent
_assets = _app_folder if (_app_folder / "templates").is_dir() else _app_folder.parents[1]
_plotly = Path(str(getattr(find_spec("plotly"), "origin", ""))).parent  # without importing it
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static", ("plotly", _plotly / "package_data")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False
TEMPLATE_DIR = _assets / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["rex.site.templatetags.idempotency"],
            "context_processors": [
                "django.template.context_processors.request",
                "corpus.catalogue.citing.citation",
            ],
        },
    }
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rex.site.api.CsrfCheck"],
    "DEFAULT_FILTER_BACKENDS": ["rex.site.api.ReachableFilter"],
    "DEFAULT_RENDERER_CLASSES": ["rex.site.api.OrjsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "rex.site.api.handle_exception",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Rex",
    "DESCRIPTION": (
        "A program sends `Authorization: Bearer TOKEN`. A request that changes anything may carry "
        "an `Idempotency-Key`: sent again with the same key, it is answered and not done again."
    ),
    "VERSION": "1",
    "AUTHENTICATION_WHITELIST": [],
    "ENUM_NAME_OVERRIDES": {"KindOfWriting": "verification.models.Kind"},
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/icon.svg",
}

# What each kind of job runs. Named here, because `rex` may not import the apps above it.
JOBS = {
    "import": "corpus.importing.work.run",
    "remeasure": "corpus.documents.remeasuring.run",
    "sort": "corpus.hands.clustering.run",
    "identify": "verification.identification.identifying.run",
    "evaluate": "verification.identification.evaluating.run",
    "examine": "verification.cases.examining.run",
    "validate": "verification.handwriting.validating.run",
    "evaluate-signatures": "verification.signatures.evaluating.run",
}
QUICK_JOBS = ("examine",)  # A person is waiting, so they have a queue of their own.
UPKEEP = "corpus.documents.upkeep.run"  # The supervisor calls it every hour.
ASSIST = "corpus.importing.work.assist"  # With Redis, a worker calls it to share another's import.

# The pages of classes and quizzes: the only ones that a laptop ever shows to its network.
GUEST_URLCONF = "corpus.classes.urls"
GUESTS_EXPECTED = "corpus.classes.activities.any_open"
GUEST_INTERFACE = os.environ.get("REX_CLASS_INTERFACE") or "0.0.0.0"

# The private hosts, addresses and networks that an import from a URL may reach. None allows all.
_private_addresses = os.environ.get("REX_PRIVATE_ADDRESSES", "").lower().replace(",", " ").split()
PRIVATE_ADDRESSES = _private_addresses if URL else None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "timed",
            "level": "INFO" if URL else "ERROR",
        }
    },
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {"rex": {"level": "INFO"}, "django.security.DisallowedHost": {"level": "CRITICAL"}},
}
