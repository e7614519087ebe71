"""The manual in `docs/` as pages of the site, and the part of it that explains each page.

An app says which part that is in its module `help_topics`, by the names of its addresses.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify

from rex.site.discovery import app_modules

if TYPE_CHECKING:
    from markdown_it.token import Token

FRONT_PAGE = "index"
# On a narrow screen these scroll by themselves, which the keyboard must be able to reach.
SCROLLING_TAGS = ("table", "pre")


@dataclass(frozen=True)
class Chapter:
    title: str
    html: SafeString


def page(request: HttpRequest, name: str = FRONT_PAGE) -> HttpResponse:
    if not (folder() / f"{name}.md").is_file():
        raise Http404
    return render(request, "site/manual.html", {"chapter": chapter(name)})


def picture(request: HttpRequest, name: str) -> FileResponse:
    path = folder() / "pictures" / f"{name}.jpg"
    if not path.is_file():
        raise Http404
    return FileResponse(path.open("rb"))


def folder() -> Path:
    return Path(settings.TEMPLATE_DIR).with_name("docs")


@cache
def chapter(name: str) -> Chapter:
    """One Markdown file, with anchors as code hosts make them, so that its links work in both."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse((folder() / f"{name}.md").read_text("utf-8"))
    headings = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            headings.append(following.content)
            token.attrSet("id", slugify(following.content, allow_unicode=True))
        for child in following.children or []:
            _point_at_site(child)
    html = parser.renderer.render(tokens, parser.options, {})
    for tag in SCROLLING_TAGS:
        html = html.replace(f"<{tag}>", f'<{tag} tabindex="0">')
    return Chapter(headings[0], mark_safe(html))


def address_of(topic: str) -> str:
    """`writers#identify` is the section Identify of `writers.md`."""
    name, separator, anchor = topic.partition("#")
    return reverse("manual-page", args=[name]) + separator + anchor


@cache
def help_topics() -> dict[str, str]:
    """By the name of an address, the part of the manual that explains its page."""
    return {
        name: topic
        for module in app_modules("help_topics")
        for name, topic in module.TOPICS.items()
    }


def _point_at_site(token: Token) -> None:
    """In a file, a link to another chapter ends in `.md`."""
    target = str(token.attrGet("href") or "")
    if token.type == "link_open" and ".md" in target and "://" not in target:
        token.attrSet("href", address_of(target.replace(".md", "", 1)))
