"""A library's server on loopback."""

import io
import json
import re
import threading
import time
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.pages import page

# Any origin but those that name a standard or a licence.
FOREIGN_ORIGIN = re.compile(r"https?://(?!iiif\.io|creativecommons)[^/\"]+")
IMAGE_INFO = {
    "@context": "http://iiif.io/api/image/2/context.json",
    "profile": ["level1"],
    "width": 6000,
    "height": 8000,
}


class Library(ThreadingHTTPServer):
    """A IIIF server that has a synthetic page at any path that ends in .jpg."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # the published bytes, by path
        self.answers = {}  # lists of (status, headers) to give first, by the start of a path
        self.asked = []  # (path, time) of each request
        self.busy = set()  # the handlers that are at work
        self.busiest = 0  # the most that ever were at once

    def publish(self, path, text):
        """Serve a text, with the addresses in it pointed at this server, and return its address."""
        text = FOREIGN_ORIGIN.sub(self.address, text.replace("\\/", "/"))
        self.files[path] = text.encode()
        return self.address + path

    def manifest(self, path, labels, **fields):
        """Publish a IIIF 3 manifest with a canvas for each label, and return its address."""
        canvases = [_canvas(path, number, label) for number, label in enumerate(labels, 1)]
        manifest = {"type": "Manifest", "label": {"en": ["MS 1"]}, "items": canvases}
        return self.publish(path, json.dumps(manifest | fields))

    def respond_to(self, path):
        """Return the status, headers and body of the response."""
        for prefix, answers in self.answers.items():
            if path.startswith(prefix) and answers:
                status, headers = answers.pop(0)
                return status, headers, b""
        if path in self.files:
            return 200, {}, self.files[path]
        if path.endswith("/info.json"):
            return 200, {}, json.dumps(IMAGE_INFO).encode()
        if path.endswith(".jpg"):
            jpeg = io.BytesIO()
            page(seed=zlib.crc32(path.encode())).save(jpeg, "JPEG")
            return 200, {}, jpeg.getvalue()
        return 404, {}, b""


def _canvas(path, number, label):
    image = {"id": f"http://x/{number}/full.jpg", "service": [{"id": f"http://x{path}/{number}"}]}
    return {
        "id": f"http://x{path}/c{number}",
        "label": {"none": [label]},
        "items": [{"items": [{"body": image}]}],
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        library = self.server
        library.asked.append((self.path, time.monotonic()))
        library.busy.add(self)
        library.busiest = max(library.busiest, len(library.busy))
        status, headers, body = library.respond_to(self.path)
        library.busy.discard(self)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with Library() as library:
        options = {"poll_interval": 0.02}  # seconds, so that shutting down is quick
        threading.Thread(target=library.serve_forever, kwargs=options, daemon=True).start()
        yield library
        library.shutdown()
