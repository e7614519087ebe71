"""What every part of the REST API shares: the CSRF check, parsing, and the form of errors."""

import getpass
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import orjson
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header
from rest_framework.authentication import SessionAuthentication
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import FloatField, ListField, PrimaryKeyRelatedField, Serializer

from rex.errors import InputError
from rex.limits import TOO_MANY_FILES
from rex.site.accounts.access import Level, current_user, reachable
from rex.site.data.deletion import PostponedError


class CsrfCheck(SessionAuthentication):
    """DRF checks CSRF tokens only for people who have logged in, and on a laptop nobody does.

    A browser names its origin whenever it changes something, and cannot add a header to a request
    for another site. So a request with the header and without an origin comes from a program.
    """

    def authenticate(self, request: Request) -> None:
        has_bearer_token = request.headers.get("Authorization", "").startswith("Bearer ")
        has_custom_header = "X-Requested-With" in request.headers or has_bearer_token
        if "Origin" in request.headers or not has_custom_header:
            self.enforce_csrf(request)


class OrjsonRenderer(JSONRenderer):
    """Render JSON with orjson. On a population's 360,000 numbers it is ten times as fast."""

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        if data is None:
            return b""
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z
        return orjson.dumps(data, self.encoder_class().default, options)


class ReachableFilter:
    """Leave out of every list the rows that its reader may not see."""

    def filter_queryset(self, request: Request, rows: Any, view: Any) -> Any:
        return reachable(rows) if view.action == "list" else rows

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []


class ReachableField(PrimaryKeyRelatedField[Any]):
    """The id of a row. A row that is out of the user's reach is reported not to exist."""

    def __init__(self, level: Level = Level.VIEW, **options: Any) -> None:
        super().__init__(**options)
        self.level = level

    def get_queryset(self) -> Any:
        return reachable(cast(Any, super().get_queryset()), self.level)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Turn Rex's own errors into responses with a `detail`, as DRF does with its errors."""
    from rest_framework.views import exception_handler  # which imports this module

    if isinstance(error, TooManyFilesSent):
        error = InputError(TOO_MANY_FILES)
    if isinstance(error, PostponedError):
        return Response({"detail": str(error)}, status=503)
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status=400)
    response = exception_handler(error, context)
    if response and str(error).startswith("CSRF Failed"):
        response.data["detail"] += " Reload the page; a program sends its token as a Bearer."
    return response


def validate_request(
    serializer: type[Serializer[Any]], request: Request, partial: bool = False
) -> dict[str, Any]:
    """Return the request's data as the serializer validates it. Invalid data gets a 400."""
    validator = serializer(data=request.data, partial=partial)
    validator.is_valid(raise_exception=True)
    return dict(validator.validated_data)


def safe_file_name(name: str) -> str:
    """Replace slashes and unprintable characters, so that the name is fit for a header."""
    return "".join(char if char.isprintable() and char not in "/\\" else "_" for char in name)


def download(data: bytes, name: str, content_type: str) -> HttpResponse:
    """Return a response that a browser saves as a file of that name."""
    disposition = content_disposition_header(as_attachment=True, filename=safe_file_name(name))
    return HttpResponse(data, content_type, headers={"Content-Disposition": disposition})


def attachment(path: Path, name: str) -> FileResponse:
    """Stream a file from disk, as a download that a browser never displays."""
    return FileResponse(
        path.open("rb"),
        as_attachment=True,
        filename=safe_file_name(name),
        content_type="application/octet-stream",
    )


def acting_username(request: Request) -> str:
    """Return the name to log: the current user's, or without accounts the computer's user's."""
    user = current_user.get()
    return user.get_username() if user else getpass.getuser()


def fractions_field(**options: Any) -> ListField:
    """Return a field for a list of numbers from 0 to 1, such as a box in fractions of a page."""
    return ListField(child=FloatField(min_value=0, max_value=1), **options)


def without_example(field: Any, **schema: object) -> Any:
    """Give a field an empty example, since the browsable reference sends whatever it fills in."""
    from drf_spectacular.utils import extend_schema_field

    return extend_schema_field({"example": ""} | schema)(field)


@contextmanager
def on_disk(file: UploadedFile[bytes]) -> Iterator[Path]:
    """Provide an upload that is not to be stored as a file, for the length of the block."""
    if isinstance(file, TemporaryUploadedFile):
        file.flush()
        yield Path(file.temporary_file_path())
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(b"".join(file.chunks()))
        yield path
