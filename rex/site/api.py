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
        named = "X-Requested-With" in request.headers or request.headers.get(
            "Authorization", ""
        ).startswith("Bearer ")
        if "Origin" in request.headers or not named:
            self.enforce_csrf(request)


class OrjsonRenderer(JSONRenderer):
    """A population's 360,000 numbers take the standard library ten times as long."""

    def render(self, data: Any, *unused: Any, **more: Any) -> bytes:
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z
        return b"" if data is None else orjson.dumps(data, self.encoder_class().default, options)


class ReachableFilter:
    """A list holds only what its reader may see."""

    def filter_queryset(self, request: Request, rows: Any, view: Any) -> Any:
        return reachable(rows) if view.action == "list" else rows

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []


class ReachableField(PrimaryKeyRelatedField[Any]):
    """The id of a row. One that is out of reach does not exist."""

    def __init__(self, level: Level = Level.VIEW, **options: Any) -> None:
        super().__init__(**options)
        self.level = level

    def get_queryset(self) -> Any:
        return reachable(cast(Any, super().get_queryset()), self.level)


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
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


def parsed(
    serializer: type[Serializer[Any]], request: Request, partial: bool = False
) -> dict[str, Any]:
    given = serializer(data=request.data, partial=partial)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def file_name(name: str) -> str:
    """Fit for a header."""
    return "".join(own if own.isprintable() and own not in "/\\" else "_" for own in name)


def download(data: bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(
        data,
        content_type,
        headers={"Content-Disposition": content_disposition_header(True, file_name(name))},
    )


def attachment(path: Path, name: str) -> FileResponse:
    kind = "application/octet-stream"
    return FileResponse(
        path.open("rb"), as_attachment=True, filename=file_name(name), content_type=kind
    )


def who(request: Request) -> str:
    """For a log."""
    return person.get_username() if (person := current_user.get()) else getpass.getuser()


def shares(**options: Any) -> ListField:
    return ListField(child=FloatField(min_value=0, max_value=1), **options)


def optional(field: Any, **schema: object) -> Any:
    """The browsable reference would otherwise fill the field with an example, and send that."""
    from drf_spectacular.utils import extend_schema_field

    return extend_schema_field({"example": ""} | schema)(field)


@contextmanager
def on_disk(file: UploadedFile[bytes]) -> Iterator[Path]:
    """An upload that is not to be stored, as a file for as long as it is needed."""
    if isinstance(file, TemporaryUploadedFile):
        file.flush()
        yield Path(file.temporary_file_path())
        return
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "upload")).write_bytes(b"".join(file.chunks()))
        yield path
