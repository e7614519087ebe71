"""Render the content of a report as JSON or as a PDF.

typst receives the content as data, so no text that a user typed is ever read as markup.
"""

import json
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes

from rex.site.api import download

REPORT_RESPONSES = {200: OpenApiTypes.BINARY}  # of a view that serves a report, for OpenAPI


def render_report(layout: str, content: dict[str, Any], file_format: str) -> bytes:
    """Return `content` as "json", or as a "pdf" set by `templates/reports/LAYOUT.typ`."""
    data = json.dumps(content, ensure_ascii=False, default=str)
    if file_format == "json":
        return data.encode()
    import typst

    folder = settings.TEMPLATE_DIR / "reports"
    return typst.compile(
        str(folder / f"{layout}.typ"),
        font_paths=[str(folder / "fonts")],
        sys_inputs={"content": data},
    )


def report_response(layout: str, content: dict[str, Any], file_format: str) -> HttpResponse:
    """Return the report as a download that is named after its title."""
    report = render_report(layout, content, file_format)
    return download(report, f"{content['title']}.{file_format}", f"application/{file_format}")
