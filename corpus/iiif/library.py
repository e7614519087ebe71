"""Requests to a library's server: few at a time, patient when asked to be, and never endless."""

import io
import json
import re
import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from corpus.catalogue.citing import edition
from corpus.iiif.manifests import Manifest, parse
from corpus.iiif.sizes import image_address
from rex.errors import InputError, about

if TYPE_CHECKING:
    from urllib3 import PoolManager

CONNECTIONS = 2  # from one process, to all libraries together
PATIENCE = 30  # seconds of silence
LONGEST = 600  # seconds for one file, and for a wait that a server asks for
RETRIES = 3
BACKOFF = 0.5  # seconds, doubled each time
MAX_JSON, MAX_IMAGE = 100 << 20, 1 << 30  # bytes

_turns = threading.BoundedSemaphore(CONNECTIONS)


def is_address(text: str) -> bool:
    return bool(re.match(r"(?i)\s*https?://", text))


class Library:
    def read(self, address: str) -> Manifest:
        with about(address):
            return parse(self._json(address), address)

    def fetch_image(self, leaf: dict[str, str], path: Path) -> None:
        """Through its service if that answers, and else as the manifest gives it."""
        address, service = leaf["image"], leaf["service"].removesuffix("/info.json").rstrip("/")
        if service:
            with suppress(
                InputError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError
            ):
                address = image_address(service, self._json(f"{service}/info.json"))
        if not address:
            raise InputError("its manifest gives no image that can be fetched")
        with path.open("wb") as file:
            self._copy(address, file, MAX_IMAGE)

    @cached_property
    def _pool(self) -> PoolManager:
        from urllib3 import Retry

        from rex.site.serving.outgoing import guarded_pool

        retries = Retry(
            total=RETRIES + 5,
            connect=1,
            read=1,
            status=RETRIES,
            status_forcelist=(429, 502, 503, 504),
            backoff_factor=BACKOFF,
            raise_on_status=False,
            retry_after_max=LONGEST,
        )
        return guarded_pool(timeout=PATIENCE, retries=retries, headers={"User-Agent": edition()})

    def _json(self, address: str) -> Any:
        self._copy(address, data := io.BytesIO(), MAX_JSON)
        try:
            return json.loads(data.getvalue())
        except (ValueError, RecursionError) as error:
            raise InputError(
                "it is no JSON; give the address of the manifest, and not of a viewer"
            ) from error

    def _copy(self, address: str, file: IO[bytes], most: int) -> None:
        from urllib3.exceptions import HTTPError

        if not is_address(address):
            raise InputError("its address does not begin with http:// or https://")
        try:
            with _turns, self._pool.request("GET", address, preload_content=False) as response:
                if response.status != 200:
                    raise InputError(f"the server answered {response.status} {response.reason}")
                deadline = time.monotonic() + LONGEST
                while chunk := response.read1(1 << 20):
                    file.write(chunk)
                    if file.tell() > most or time.monotonic() > deadline:
                        raise InputError(
                            f"it is larger than {most >> 20} MiB, or takes over {LONGEST} s"
                        )
        except (HTTPError, UnicodeError) as error:
            reason = re.sub(r"^.*\): |<.*>[:,] ", "", str(getattr(error, "reason", error)))
            raise InputError(f"the server cannot be reached ({reason})") from error
