"""Whether the database, the broker and the storage answer."""

from collections.abc import Callable

from django.core.files.storage import default_storage
from django.http import HttpRequest, JsonResponse

from rex.site.models import Job


def health(request: HttpRequest) -> JsonResponse:
    from rex.site.celery import app

    def broker() -> None:
        with app.connection() as own:
            own.ensure_connection(max_retries=0)

    checks = {
        "database": Job.objects.exists,
        "broker": broker,
        "storage": lambda: default_storage.exists("health"),
    }
    found = {name: _answers(check) for name, check in checks.items()}
    return JsonResponse(found, status=200 if all(found.values()) else 503)


def _answers(check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception:
        return False
    return True
