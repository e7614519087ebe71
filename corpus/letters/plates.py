"""A plate: one letter form, as each of several hands writes it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.citing import edition
from corpus.catalogue.query import documents_at
from corpus.documents import originals
from corpus.letters import instances
from corpus.models import Document
from corpus.pictures.marked import image_data_uri
from corpus.pictures.sheet import Sheet, sheet_of
from rex.boxes import Box, crop_to_box
from rex.errors import InputError

MAX_HANDS = 24
OFFERED = 5  # instances on each page


@dataclass(frozen=True)
class Hand:
    document: Document
    instances: list[tuple[float, Box]]

    @property
    def caption(self) -> str:
        own, labels = self.document, self.document.metadata
        place = (
            ", f. ".join(labels[key] for key in ("shelfmark", "folio"))
            if {"shelfmark", "folio"} <= labels.keys()
            else own.title
        )
        return ", ".join(filter(None, (own.writer, place, labels.get("date"))))


def hands_with(document: Document, box: Box, others: list[Document]) -> list[Hand]:
    """Without `others`, one page of each writer in its collection."""
    if not others:
        catalogue = catalogue_of(document.collection)
        codes = catalogue.labels["writer"].codes
        rows = np.unique(codes, return_index=True)[1] if codes.any() else np.arange(len(codes))
        others = documents_at(catalogue, rows[:MAX_HANDS].tolist())

    def open_one(own: Document) -> Sheet:
        return Sheet(originals.path_of(own.digest), own.page, own.box, own.prepared)

    pages = list(dict.fromkeys([document, *others]))[:MAX_HANDS]
    return [
        Hand(*own) for own in instances.instances(sheet_of(document), box, pages, open_one, OFFERED)
    ]


def content(title: str, cells: list[tuple[Document, Box, str]]) -> dict[str, Any]:
    if not 0 < len(cells) <= MAX_HANDS:
        raise InputError(f"Choose from 1 to {MAX_HANDS} forms for the plate.")
    pictures = []
    for document, box, caption in cells:
        image = crop_to_box(originals.page_of(document, colour=True).image, box)
        size = f'width="{image.width}" height="{image.height}"'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        svg += f'<image href="{image_data_uri(image)}" {size}/></svg>'
        pictures.append({"caption": caption, "svg": svg, "document": document.pk, "box": box})
    credits = dict.fromkeys(own.metadata.get("attribution", "") for own, _, _ in cells)
    return {
        "title": title or "Plate",
        "pictures": pictures,
        "credit": " ".join([*credits, f"Made with {edition()}."]).strip(),
    }
