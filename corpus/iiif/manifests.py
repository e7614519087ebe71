"""What a Presentation 2 or 3 document says: its leaves, or its members."""

import html
import re
from dataclasses import dataclass
from typing import Any

from django.utils.html import strip_tags

from rex.errors import InputError
from rex.limits import MAX_VALUE_LENGTH
from rex.texts import storable


@dataclass(frozen=True)
class Leaf:
    position: int  # from 1
    canvas: str
    label: str
    image: str  # empty if it has none
    service: str


@dataclass(frozen=True)
class Manifest:
    label: str
    about: dict[str, str]  # its metadata, rights and link
    leaves: list[Leaf]
    members: list[str]  # addresses, if it is a collection


def parse(document: Any, address: str) -> Manifest:
    try:
        kind = str(document.get("type") or document.get("@type")).removeprefix("sc:").lower()
        if kind == "collection":
            lists = (
                _every(document.get(own))
                for own in ("items", "members", "collections", "manifests")
            )
            members = dict.fromkeys(_id(one) for own in lists for one in own)
            return Manifest(text_of(document.get("label")), {}, [], list(filter(None, members)))
        if kind != "manifest":
            raise InputError("it is not a IIIF manifest or collection")
        canvases = document.get("items") or _first(document.get("sequences")).get("canvases")
        leaves = [_leaf(at, own, address) for at, own in enumerate(_every(canvases), 1)]
        return Manifest(text_of(document.get("label")), _about(document, address), leaves, [])
    except (AttributeError, TypeError, RecursionError) as error:
        raise InputError("it is not a IIIF manifest or collection, or it is damaged") from error


def text_of(value: Any) -> str:
    """Plain, and in English if there is a choice."""
    if isinstance(value, dict) and not value.keys() & {"@value", "@id", "id"}:
        value = value.get("en") or value.get("none") or next(iter(value.values()), "")
    values = _every(value)
    english = [
        own
        for own in values
        if isinstance(own, dict) and str(own.get("@language")).startswith("en")
    ]
    texts = (
        own.get("@value") or _id(own) if isinstance(own, dict) else own for own in english or values
    )
    joined = "; ".join(str(own)[:MAX_VALUE_LENGTH] for own in texts if own is not None)[
        :MAX_VALUE_LENGTH
    ]
    plain = html.unescape(strip_tags(re.sub(r"(?i)<(br|/p)\b[^>]*>", " ", joined)))
    return " ".join(storable(plain).split())


def _about(document: dict[str, Any], address: str) -> dict[str, str]:
    about: dict[str, str] = {}
    for pair in _every(document.get("metadata")):
        name, value = text_of(pair.get("label")), text_of(pair.get("value"))
        about[name] = f"{about[name]}; {value}"[:MAX_VALUE_LENGTH] if name in about else value
    credit = _first(document.get("requiredStatement")).get("value") or document.get("attribution")
    return about | {
        "rights": text_of(document.get("rights") or document.get("license"))
        or about.get("Rights", ""),
        "attribution": text_of(credit),
        "link": _id(_first(document.get("homepage") or document.get("related"))) or address,
        "manifest": address,
    }


def _leaf(position: int, canvas: dict[str, Any], address: str) -> Leaf:
    painting = _first(canvas.get("images") or _first(canvas.get("items")).get("items"))
    body = _first(painting.get("resource") or painting.get("body"))
    body = _first(
        body.get("default") or body.get("items") or body.get("source") or body.get("full") or body
    )
    services = [
        own for own in _every(body.get("service")) if "auth" not in str(_first(own).get("profile"))
    ]
    name = _id(canvas) or f"{address}#{position}"
    return Leaf(position, name, text_of(canvas.get("label")), _id(body), _id(_first(services)))


def _every(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _first(value: Any) -> dict[str, Any]:
    own: Any = next(iter(_every(value)), {})
    return {"id": own} if isinstance(own, str) else own


def _id(value: Any) -> str:
    found = str(_first(value).get("id") or _first(value).get("@id") or "")
    return storable(found)
