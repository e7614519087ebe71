"""Whether the database, broker, storage and workers answer, and what is said if they do not."""

import errno
import sys
from collections.abc import Callable
from typing import Any, cast

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from rex.site.background.heartbeats import check_workers
from rex.site.background.jobs import INTERRUPTIONS, OUTAGE_MESSAGE
from rex.site.data.deletion import PostponedError
from rex.site.models import Job
from rex.site.serving.request_kinds import is_api_request

DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def health(request: HttpRequest) -> JsonResponse:
    """Report which parts work. The status is 503 unless all of them do."""
    from rex.site.background.celery import app

    def check_broker() -> None:
        with app.connection() as broker:
            broker.ensure_connection(max_retries=0)

    checks = {
        "database": Job.objects.exists,
        "broker": check_broker,
        "storage": lambda: cast(Any, default_storage).check(),
        "worker": check_workers,
    }
    results = {part: _succeeds(check) for part, check in checks.items()}
    return JsonResponse(results, status=200 if all(results.values()) else 503)


def _succeeds(check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception:
        return False
    return True


def failed(request: HttpRequest) -> HttpResponse:
    """Answer in place of a view that raised: with 503 for an outage, and 500 for a fault."""
    status, detail = _status_and_detail(sys.exception())
    if is_api_request(request):
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)


def _status_and_detail(error: BaseException | None) -> tuple[int, str]:
    if isinstance(error, PostponedError):
        return 503, str(error)
    if isinstance(error, INTERRUPTIONS) or getattr(error, "errno", 0) in DISK_FULL_ERRNOS:
        return 503, f"{OUTAGE_MESSAGE}. Try again later."
    return 500, "Rex met a fault of its own."
