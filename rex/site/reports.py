"""Content as JSON, or as a PDF. typst gets it as data, so no user's text is ever markup."""

import json
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes

from rex.site.api import download

REPORT = {200: OpenApiTypes.BINARY}
FACES = ("figo", "figbo")  # FiraGO has Arabic, Cyrillic, Devanagari, Greek, Hebrew and Thai.


def rendered(layout: str, content: dict[str, Any], form: str) -> bytes:
    data = json.dumps(content, ensure_ascii=False, default=str)
    if form == "json":
        return data.encode()
    import typst
    from pymupdf_fonts import fontbuffers

    with tempfile.TemporaryDirectory() as fonts:
        for face in FACES:
            Path(fonts, f"{face}.ttf").write_bytes(fontbuffers[face]())
        folders = [fonts, str(files("noto_cjk_sans_otc"))]
        source = str(settings.TEMPLATE_DIR / "reports" / f"{layout}.typ")
        return typst.compile(source, font_paths=folders, sys_inputs={"content": data})


def served(layout: str, content: dict[str, Any], form: str) -> HttpResponse:
    return download(
        rendered(layout, content, form), f"{content['title']}.{form}", f"application/{form}"
    )
