"""Parse a manifest or a collection of the IIIF Presentation API, in version 2 or 3.

Where two keys are tried for one thing, the versions name it differently. Almost any value may be
absent, single or a list, and a resource may be an object or just its address.
"""

import html
import re
from dataclasses import dataclass
from typing import Any

from django.utils.html import strip_tags

from rex.errors import InputError
from rex.limits import MAX_VALUE_LENGTH
from rex.texts import storable

MEMBER_KEYS = ("items", "members", "collections", "manifests")  # of a collection


@dataclass(frozen=True)
class Leaf:
    """One canvas of a manifest."""

    position: int  # from 1
    canvas: str  # the id of the canvas
    label: str
    image: str  # the address of its image, or empty if it has none
    service: str  # the address of its image service, or empty


@dataclass(frozen=True)
class Manifest:
    """A manifest, which has leaves, or a collection, which has members."""

    label: str
    metadata: dict[str, str]  # including the rights, the attribution and the links
    leaves: list[Leaf]
    members: list[str]  # the addresses of manifests and of further collections


def parse_manifest(document: Any, address: str) -> Manifest:
    """Parse the JSON that was fetched from an address, or raise an `InputError`."""
    try:
        kind = str(document.get("type") or document.get("@type")).removeprefix("sc:").lower()
        if kind == "collection":
            members = _parse_members(document)
            return Manifest(_plain_text(document.get("label")), {}, [], members)
        if kind != "manifest":
            raise InputError("it is not a IIIF manifest or collection")
        canvases = document.get("items") or _first(document.get("sequences")).get("canvases")
        leaves = [
            _parse_leaf(position, canvas, address)
            for position, canvas in enumerate(_as_list(canvases), 1)
        ]
        label = _plain_text(document.get("label"))
        return Manifest(label, _parse_metadata(document, address), leaves, [])
    except (AttributeError, TypeError, RecursionError) as error:
        raise InputError("it is not a IIIF manifest or collection, or it is damaged") from error


def _parse_members(collection: dict[str, Any]) -> list[str]:
    """List the address of each member once, in order."""
    addresses = []
    for key in MEMBER_KEYS:
        addresses += [_id_of(member) for member in _as_list(collection.get(key))]
    return [address for address in dict.fromkeys(addresses) if address]


def _parse_metadata(manifest: dict[str, Any], address: str) -> dict[str, str]:
    metadata: dict[str, str] = {}
    for pair in _as_list(manifest.get("metadata")):
        name = _plain_text(pair.get("label"))
        value = _plain_text(pair.get("value"))
        if name in metadata:
            value = f"{metadata[name]}; {value}"[:MAX_VALUE_LENGTH]
        metadata[name] = value
    credit = _first(manifest.get("requiredStatement")).get("value") or manifest.get("attribution")
    rights = _plain_text(manifest.get("rights") or manifest.get("license"))
    homepage = _first(manifest.get("homepage") or manifest.get("related"))
    return metadata | {
        "rights": rights or metadata.get("Rights", ""),
        "attribution": _plain_text(credit),
        "link": _id_of(homepage) or address,
        "manifest": address,
    }


def _parse_leaf(position: int, canvas: dict[str, Any], address: str) -> Leaf:
    annotation = _first(canvas.get("images") or _first(canvas.get("items")).get("items"))
    body = _first(annotation.get("resource") or annotation.get("body"))
    # The body may be a choice of images, or a part of one, and not the image itself.
    image = _first(
        body.get("default") or body.get("items") or body.get("source") or body.get("full") or body
    )
    services = [service for service in _as_list(image.get("service")) if not _is_login(service)]
    return Leaf(
        position=position,
        canvas=_id_of(canvas) or f"{address}#{position}",
        label=_plain_text(canvas.get("label")),
        image=_id_of(image),
        service=_id_of(_first(services)),
    )


def _is_login(service: Any) -> bool:
    return "auth" in str(_first(service).get("profile"))


def _plain_text(value: Any) -> str:
    """Turn a label or a value into one line without HTML, in English if there is a choice."""
    is_language_map = isinstance(value, dict) and not value.keys() & {"@value", "@id", "id"}
    if is_language_map:
        value = value.get("en") or value.get("none") or next(iter(value.values()), "")
    items = _as_list(value)
    english_items = [item for item in items if _is_english(item)]
    texts = []
    for item in english_items or items:
        if isinstance(item, dict):
            item = item.get("@value") or _id_of(item)
        if item is not None:
            texts.append(str(item)[:MAX_VALUE_LENGTH])
    markup = "; ".join(texts)[:MAX_VALUE_LENGTH]
    # Without a space in place of a line break, the words around it would run together.
    markup = re.sub(r"(?i)<(br|/p)\b[^>]*>", " ", markup)
    text = html.unescape(strip_tags(markup))
    return " ".join(storable(text).split())


def _is_english(item: Any) -> bool:
    return isinstance(item, dict) and str(item.get("@language")).startswith("en")


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _first(value: Any) -> dict[str, Any]:
    """Return the first resource in a value as an object, which is empty if there is none."""
    resource: Any = next(iter(_as_list(value)), {})
    return {"id": resource} if isinstance(resource, str) else resource


def _id_of(value: Any) -> str:
    resource = _first(value)
    return storable(str(resource.get("id") or resource.get("@id") or ""))
