"""A request that is sent twice is done once.

A form carries a key in a hidden field, and a call to the API in the header `Idempotency-Key`. The
first request with a key is carried out, and its response is kept as a `Receipt`. A repeat waits for
the first to end, and gets the same response. A request that was refused may be tried again.

A response may hold private notes, a token or a cookie. So it is kept encrypted, under a secret that
follows from the request and is stored nowhere: only the same request can read it.
"""

import base64
import datetime
import hashlib
import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from rex.limits import TOO_MANY_FILES
from rex.site.data import locks
from rex.site.models import Receipt
from rex.site.serving.request_kinds import SAFE_METHODS, is_api_request

HEADER = "Idempotency-Key"
FIELD = "idempotency_key"
RECEIPT_LIFETIME = datetime.timedelta(hours=24)
LOCK_DIGITS = 3  # Requests share 4,096 locks, since each lock is a file that stays.
FORM_CONTENT_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")


@dataclass
class RequestState:
    """What the middleware knows of one request, between its two hooks."""

    held_locks: ExitStack = field(default_factory=ExitStack)
    secret: bytes = b""  # empty unless the request has a key
    replay: HttpResponse | None = None


class IdempotencyMiddleware:
    """Answer a repeated request from its receipt, and keep a receipt of a new one."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        state = RequestState()
        request.idempotency = state
        with state.held_locks:
            response = self.get_response(request)
            if state.replay:
                # Read it again, since the inner middleware has set cookies on the first copy.
                return _recorded_response(state.secret) or response
            if state.secret and response.status_code < 400 and not response.streaming:
                with suppress(DatabaseError):  # The work is done, and must be reported as done.
                    _record(state.secret, response)
            return response

    def process_view(self, request: Any, *_: Any) -> HttpResponse | None:
        """Wait for any identical request, and return its response if it has been done already.

        The body is read here, after the limits on size and rate have been applied.
        """
        if request.method in SAFE_METHODS:
            return None
        key = _key_of(request)
        if not key:
            return None
        state: RequestState = request.idempotency
        try:
            state.secret = _secret_of(request, key)
        except TooManyFilesSent:
            return JsonResponse({"detail": TOO_MANY_FILES}, status=400)
        lock_name = f"request-{_digest(state.secret)[:LOCK_DIGITS]}"
        state.held_locks.enter_context(locks.holding(lock_name))
        state.replay = _recorded_response(state.secret)
        return state.replay


def forget_old_receipts() -> None:
    Receipt.objects.filter(created__lt=timezone.now() - RECEIPT_LIFETIME).delete()


def _key_of(request: HttpRequest) -> str:
    if is_api_request(request):
        return request.headers.get(HEADER, "")
    return request.POST.get(FIELD, "")


def _secret_of(request: HttpRequest, key: str) -> bytes:
    """Return 32 bytes that are the same only for the same sender, key, address and content."""
    content: object
    if request.method == "POST" and request.content_type in FORM_CONTENT_TYPES:
        files = [
            (name, upload.name, upload.size)
            for name, uploads in request.FILES.lists()
            for upload in uploads
        ]
        content = (list(request.POST.lists()), files)
    else:
        content = request.body
    sender = (
        request.headers.get("Authorization"),
        request.COOKIES.get(settings.SESSION_COOKIE_NAME),
    )
    identity = ascii((key, sender, request.method, request.get_full_path(), content))
    return salted_hmac("receipt", identity, algorithm="sha256").digest()


def _record(secret: bytes, response: HttpResponse) -> None:
    record = {
        "status": response.status_code,
        "headers": dict(response.items()),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "content": base64.b64encode(response.content).decode(),
    }
    encrypted = _cipher(secret).encrypt(json.dumps(record).encode())
    Receipt.objects.create(digest=_digest(secret), response=encrypted)


def _recorded_response(secret: bytes) -> HttpResponse | None:
    if not (receipt := Receipt.objects.filter(digest=_digest(secret)).first()):
        return None
    record = json.loads(_cipher(secret).decrypt(bytes(receipt.response)))
    response = HttpResponse(
        base64.b64decode(record["content"]), status=record["status"], headers=record["headers"]
    )
    for cookie in record["cookies"]:
        response.cookies.load(cookie)
    return response


def _cipher(secret: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(secret))


def _digest(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()
