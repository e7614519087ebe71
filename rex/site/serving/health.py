"""Whether the database, broker, storage and workers answer, and what is said if they do not."""

import errno
import sys
from collections.abc import Callable
from typing import Any, cast

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from rex.site.background.heartbeats import check_workers
from rex.site.background.jobs import AWAY, INTERRUPTIONS
from rex.site.data.deletion import PostponedError
from rex.site.models import Job

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def health(request: HttpRequest) -> JsonResponse:
    from rex.site.background.celery import app

    def broker() -> None:
        with app.connection() as own:
            own.ensure_connection(max_retries=0)

    checks = {
        "database": Job.objects.exists,
        "broker": broker,
        "storage": lambda: cast(Any, default_storage).check(),
        "worker": check_workers,
    }
    found = {name: _answers(check) for name, check in checks.items()}
    return JsonResponse(found, status=200 if all(found.values()) else 503)


def _answers(check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception:
        return False
    return True


def failed(request: HttpRequest) -> HttpResponse:
    """In place of any page that raised. An outage is told from a fault."""
    error = sys.exception()
    away = isinstance(error, INTERRUPTIONS) or getattr(error, "errno", 0) in NO_ROOM
    detail = f"{AWAY}. Try again later." if away else "Rex met a fault of its own."
    if isinstance(error, PostponedError):
        away, detail = True, str(error)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=503 if away else 500)
    return HttpResponse(
        render_to_string("500.html", {"detail": detail}), status=503 if away else 500
    )
