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


class Library(ThreadingHTTPServer):
    """It has any image, under any service. `answers` holds what a path gives first."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files, self.answers, self.asked, self.busy, self.busiest = {}, {}, [], set(), 0

    def publish(self, path, text):
        """With every address in it made one of this server's."""
        text = re.sub(
            r"https?://(?!iiif\.io|creativecommons)[^/\"]+", self.address, text.replace("\\/", "/")
        )
        self.files[path] = text.encode()
        return self.address + path

    def manifest(self, path, labels, **more):
        def canvas(number, label):
            body = {
                "id": f"http://x/{number}/full.jpg",
                "service": [{"id": f"http://x{path}/{number}"}],
            }
            return {
                "id": f"http://x{path}/c{number}",
                "label": {"none": [label]},
                "items": [{"items": [{"body": body}]}],
            }

        items = [canvas(*own) for own in enumerate(labels, 1)]
        return self.publish(
            path, json.dumps({"type": "Manifest", "label": {"en": ["MS 1"]}, "items": items} | more)
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        library = self.server
        library.asked.append((self.path, time.monotonic()))
        library.busy.add(self)
        library.busiest = max(library.busiest, len(library.busy))
        status, headers, body = 200, {}, b""
        if waiting := next(
            (own for start, own in library.answers.items() if self.path.startswith(start) and own),
            None,
        ):
            status, headers = waiting.pop(0)
        elif self.path in library.files:
            body = library.files[self.path]
        elif self.path.endswith("/info.json"):
            info = {"@context": "http://iiif.io/api/image/2/context.json", "profile": ["level1"]}
            body = json.dumps(info | {"width": 6000, "height": 8000}).encode()
        elif self.path.endswith(".jpg"):
            page(zlib.crc32(self.path.encode())).save(image := io.BytesIO(), "JPEG")
            body = image.getvalue()
        else:
            status = 404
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
        threading.Thread(target=library.serve_forever, args=[0.02], daemon=True).start()
        yield library
        library.shutdown()
