"""A collection as a Presentation 3 manifest, with its regions as annotations."""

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
from corpus.pictures.svg import spelt
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.preparation import Polygon

MAX_CANVASES = 5000
RIGHTS = re.compile(
    r"https?://((creativecommons|rightsstatements)\.org/\S+)"
)  # all that IIIF allows


def manifest(
    collection: Collection, query: Query, absolute: Callable[[str], str]
) -> dict[str, Any]:
    catalogue = catalogue_of(collection)
    if len(rows := query.rows(catalogue)) > MAX_CANVASES:
        raise InputError(
            f"A manifest holds {MAX_CANVASES:,} pages. Add a filter, such as ?is.shelfmark=…"
        )
    pages: dict[tuple[str, int], list[Document]] = {}
    for document in documents_at(catalogue, rows.tolist()):
        if document.size:
            pages.setdefault((document.file, document.page), []).append(document)
    if not pages:
        raise InputError("A manifest needs a page, and no document passes these filters.")
    return {
        "@context": "http://iiif.io/api/presentation/3/context.json",
        "id": absolute(reverse("manifest", args=[collection.pk])),
        "type": "Manifest",
        "label": _text(collection.name),
        "items": [_canvas(own, absolute) for own in pages.values()],
    }


def _canvas(parts: list[Document], absolute: Callable[[str], str]) -> dict[str, Any]:
    first = min(parts, key=lambda own: own.pk)
    base, size = (
        absolute(first.get_absolute_url()),
        dict(zip(("width", "height"), first.size, strict=True)),
    )
    image = {"id": f"{base}image.jpg", "type": "Image", "format": "image/jpeg"} | size
    measured = {
        DESCRIPTORS[name].label: DESCRIPTORS[name].in_figures(own.value)
        for name, own in values_of(first).items()
        if own.value is not None
    }
    about = {"writer": first.writer} | first.metadata | measured
    canvas = {
        "id": f"{base}canvas",
        "type": "Canvas",
        "label": _text(first.metadata.get("leaf") or first.title),
        "metadata": [
            {"label": _text(name), "value": _text(own)} for name, own in about.items() if own
        ],
        "items": [
            _page(
                f"{base}painting",
                [{"motivation": "painting", "body": image, "target": f"{base}canvas"}],
            )
        ],
    } | size
    if notes := [note for own in parts for note in _notes(own, f"{base}canvas")]:
        canvas["annotations"] = [_page(f"{base}regions", notes)]
    if rights := RIGHTS.fullmatch(first.metadata.get("rights", "")):
        canvas["rights"] = f"http://{rights[1]}"
    if credit := first.metadata.get("attribution"):
        canvas["requiredStatement"] = {"label": _text("Attribution"), "value": _text(credit)}
    if is_address(link := first.metadata.get("link", "")):
        canvas["homepage"] = [
            {"id": link, "type": "Text", "label": _text("The library's own page")}
        ]
    return canvas


def _notes(document: Document, canvas: str) -> Iterator[dict[str, Any]]:
    def note(motivation: str, text: str, polygon: Polygon = ()) -> dict[str, Any]:
        target: Any = canvas
        if polygon:
            points = spelt(np.multiply(polygon, document.size))
            shape = f'<svg xmlns="http://www.w3.org/2000/svg"><polygon points="{points}"/></svg>'
            target = {
                "type": "SpecificResource",
                "source": canvas,
                "selector": {"type": "SvgSelector", "value": shape},
            }
        return {
            "motivation": motivation,
            "body": {"type": "TextualBody", "format": "text/plain", "value": text},
            "target": target,
        }

    named = (document.part or "Measured") + f", by {document.writer}" * bool(document.writer)
    yield from (note("describing", named, own) for own in document.prepared.outlines)
    yield from (
        note("describing", f"Not measured with {document.title}", own)
        for own in document.prepared.exclude
    )
    if document.transcription:
        yield note("supplementing", document.transcription)


def _page(name: str, annotations: list[dict[str, Any]]) -> dict[str, Any]:
    items = [
        {"id": f"{name}/{at}", "type": "Annotation"} | own for at, own in enumerate(annotations, 1)
    ]
    return {"id": name, "type": "AnnotationPage", "items": items}


def _text(text: str) -> dict[str, list[str]]:
    """A viewer takes a value that begins with < for HTML."""
    return {"none": [f" {text}" if text.startswith("<") else text]}
