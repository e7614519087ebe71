"""Publish a collection as a IIIF Presentation 3 manifest, with its regions as annotations."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from django.urls import reverse

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, documents_at
from corpus.documents.measurements import values_of
from corpus.iiif.library import is_address
from corpus.models import Collection, Document
from corpus.pictures.svg import format_svg_points
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.preparation import Polygon

Json = dict[str, Any]

MAX_CANVASES = 5000
# IIIF allows no other statements of rights than these.
ALLOWED_RIGHTS = re.compile(r"https?://((creativecommons|rightsstatements)\.org/\S+)")


def build_manifest(
    collection: Collection, query: Query, absolute_url: Callable[[str], str]
) -> Json:
    """Build a manifest with a canvas for each page that has a document which passes the query.

    `absolute_url` turns a path on this site into a full address.
    """
    catalogue = catalogue_of(collection)
    rows = query.rows(catalogue)
    if len(rows) > MAX_CANVASES:
        raise InputError(
            f"A manifest holds {MAX_CANVASES:,} pages. Add a filter, such as ?is.shelfmark=…"
        )
    documents_by_page: dict[tuple[str, int], list[Document]] = {}
    for document in documents_at(catalogue, rows.tolist()):
        if document.size:
            documents_by_page.setdefault((document.file, document.page), []).append(document)
    if not documents_by_page:
        raise InputError("A manifest needs a page, and no document passes these filters.")
    return {
        "@context": "http://iiif.io/api/presentation/3/context.json",
        "id": absolute_url(reverse("manifest", args=[collection.pk])),
        "type": "Manifest",
        "label": _language_map(collection.name),
        "items": [_canvas(documents, absolute_url) for documents in documents_by_page.values()],
    }


def _canvas(documents: list[Document], absolute_url: Callable[[str], str]) -> Json:
    """Build the canvas of one page. The oldest of its documents gives the image and the labels."""
    oldest = min(documents, key=lambda document: document.pk)
    base_url = absolute_url(oldest.get_absolute_url())
    canvas_id = f"{base_url}canvas"
    width, height = oldest.size
    size = {"width": width, "height": height}
    image = {"id": f"{base_url}image.jpg", "type": "Image", "format": "image/jpeg", **size}
    painting = {"motivation": "painting", "body": image, "target": canvas_id}
    canvas = {
        "id": canvas_id,
        "type": "Canvas",
        "label": _language_map(oldest.metadata.get("leaf") or oldest.title),
        "metadata": _metadata(oldest),
        "items": [_annotation_page(f"{base_url}painting", [painting])],
        **size,
    }
    annotations: list[Json] = []
    for document in documents:
        annotations += _annotations(document, canvas_id)
    if annotations:
        canvas["annotations"] = [_annotation_page(f"{base_url}regions", annotations)]
    return canvas | _credits(oldest)


def _metadata(document: Document) -> list[Json]:
    """List a document's labels, and then its measured values."""
    texts = {"writer": document.writer} | document.metadata
    for name, measured in values_of(document).items():
        if measured.value is not None:
            descriptor = DESCRIPTORS[name]
            texts[descriptor.label] = descriptor.in_figures(measured.value)
    return [_labelled_value(name, text) for name, text in texts.items() if text]


def _credits(document: Document) -> Json:
    """Pass on the rights, the attribution and the link that came with a page from its library."""
    properties: Json = {}
    if rights := ALLOWED_RIGHTS.fullmatch(document.metadata.get("rights", "")):
        properties["rights"] = f"http://{rights[1]}"
    if attribution := document.metadata.get("attribution"):
        properties["requiredStatement"] = _labelled_value("Attribution", attribution)
    link = document.metadata.get("link", "")
    if is_address(link):
        label = _language_map("The library's own page")
        properties["homepage"] = [{"id": link, "type": "Text", "label": label}]
    return properties


def _annotations(document: Document, canvas_id: str) -> Iterator[Json]:
    """Yield an annotation for each measured or excluded region, and one for the transcription."""
    caption = document.part or "Measured"
    if document.writer:
        caption += f", by {document.writer}"
    for polygon in document.prepared.outlines:
        target = _region_target(canvas_id, polygon, document.size)
        yield _text_annotation("describing", caption, target)
    for polygon in document.prepared.exclude:
        target = _region_target(canvas_id, polygon, document.size)
        yield _text_annotation("describing", f"Not measured with {document.title}", target)
    if document.transcription:
        yield _text_annotation("supplementing", document.transcription, canvas_id)


def _region_target(canvas_id: str, polygon: Polygon, size: list[int]) -> Json | str:
    """Select a polygon, given in shares of the page, on a canvas of `size` pixels."""
    if not polygon:
        return canvas_id
    points = format_svg_points(np.multiply(polygon, size))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><polygon points="{points}"/></svg>'
    return {
        "type": "SpecificResource",
        "source": canvas_id,
        "selector": {"type": "SvgSelector", "value": svg},
    }


def _text_annotation(motivation: str, text: str, target: Json | str) -> Json:
    return {
        "motivation": motivation,
        "body": {"type": "TextualBody", "format": "text/plain", "value": text},
        "target": target,
    }


def _annotation_page(page_id: str, annotations: list[Json]) -> Json:
    items = [
        {"id": f"{page_id}/{number}", "type": "Annotation", **annotation}
        for number, annotation in enumerate(annotations, 1)
    ]
    return {"id": page_id, "type": "AnnotationPage", "items": items}


def _labelled_value(label: str, value: str) -> Json:
    return {"label": _language_map(label), "value": _language_map(value)}


def _language_map(text: str) -> dict[str, list[str]]:
    """Wrap a plain text in no particular language."""
    if text.startswith("<"):  # A viewer would take it for HTML.
        text = f" {text}"
    return {"none": [text]}
