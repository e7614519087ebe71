"""Fetch manifests and images from a library's server.

Few requests run at a time, they wait when the server asks them to, and each has a limit on its
size and on its time.
"""

import io
import json
import re
import threading
import time
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from corpus.catalogue.citing import edition
from corpus.iiif.manifests import Manifest, parse_manifest
from corpus.iiif.sizes import image_address
from rex.errors import InputError, about

if TYPE_CHECKING:
    from urllib3 import PoolManager

MAX_CONNECTIONS = 2  # from one process, to all libraries together
MAX_SILENCE_SECONDS = 30
MAX_SECONDS = 600  # for one file, and for a wait that a server asks for
MAX_BUSY_RETRIES = 3  # after an answer with one of the `BUSY_STATUSES`
MAX_RETRIES = MAX_BUSY_RETRIES + 5  # of all kinds together, including redirects
BUSY_STATUSES = (429, 502, 503, 504)
BACKOFF_SECONDS = 0.5  # It is doubled with each retry.
MAX_JSON_BYTES = 100 << 20
MAX_IMAGE_BYTES = 1 << 30
CHUNK_BYTES = 1 << 20
# These are raised when an image service does not answer, or when its `info.json` makes no sense.
SERVICE_ERRORS = (InputError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError)

_connection_slots = threading.BoundedSemaphore(MAX_CONNECTIONS)


def is_address(text: str) -> bool:
    """Tell whether a text begins with http:// or https://."""
    return bool(re.match(r"(?i)\s*https?://", text))


class Library:
    """A client for IIIF servers. Whatever goes wrong with a request is an `InputError`."""

    def fetch_manifest(self, address: str) -> Manifest:
        with about(address):
            return parse_manifest(self._fetch_json(address), address)

    def fetch_image(self, leaf: dict[str, str], path: Path) -> None:
        """Save a leaf's image, from its image service or else from the manifest's own address."""
        address = leaf["image"]
        service = leaf["service"].removesuffix("/info.json").rstrip("/")
        if service:
            with suppress(*SERVICE_ERRORS):
                address = image_address(service, self._fetch_json(f"{service}/info.json"))
        if not address:
            raise InputError("its manifest gives no image that can be fetched")
        with path.open("wb") as file:
            self._download(address, file, MAX_IMAGE_BYTES)

    @cached_property
    def _pool(self) -> PoolManager:
        from urllib3 import Retry

        from rex.site.serving.outgoing import guarded_pool

        retries = Retry(
            total=MAX_RETRIES,
            connect=1,
            read=1,
            status=MAX_BUSY_RETRIES,
            status_forcelist=BUSY_STATUSES,
            backoff_factor=BACKOFF_SECONDS,
            raise_on_status=False,
            retry_after_max=MAX_SECONDS,
        )
        headers = {"User-Agent": edition()}
        return guarded_pool(timeout=MAX_SILENCE_SECONDS, retries=retries, headers=headers)

    def _fetch_json(self, address: str) -> Any:
        body = io.BytesIO()
        self._download(address, body, MAX_JSON_BYTES)
        try:
            return json.loads(body.getvalue())
        except (ValueError, RecursionError) as error:
            raise InputError(
                "it is no JSON; give the address of the manifest, and not of a viewer"
            ) from error

    def _download(self, address: str, file: IO[bytes], max_bytes: int) -> None:
        from urllib3.exceptions import HTTPError

        if not is_address(address):
            raise InputError("its address does not begin with http:// or https://")
        try:
            with (
                _connection_slots,
                self._pool.request("GET", address, preload_content=False) as response,
            ):
                if response.status != HTTPStatus.OK:
                    raise InputError(f"the server answered {response.status} {response.reason}")
                deadline = time.monotonic() + MAX_SECONDS
                while chunk := response.read1(CHUNK_BYTES):
                    file.write(chunk)
                    if file.tell() > max_bytes or time.monotonic() > deadline:
                        raise InputError(
                            f"it is larger than {max_bytes >> 20} MiB, "
                            f"or takes over {MAX_SECONDS} s"
                        )
        except (HTTPError, UnicodeError) as error:
            raise InputError(f"the server cannot be reached ({_plain_reason(error)})") from error


def _plain_reason(error: Exception) -> str:
    """Give urllib3's reason without the Python objects that it names at the start."""
    reason = str(getattr(error, "reason", error))
    return re.sub(r"^.*\): |<.*>[:,] ", "", reason)
