"""A plate: one letter form, as each of several hands writes it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.citing import edition
from corpus.catalogue.query import documents_at
from corpus.documents import originals
from corpus.letters import instances
from corpus.models import Collection, Document
from corpus.pictures.marked import image_data_uri
from corpus.pictures.sheet import Sheet, sheet_of
from rex.boxes import Box, crop_to_box
from rex.errors import InputError

MAX_HANDS = 24  # on one plate
MAX_INSTANCES_PER_PAGE = 5  # that a person is offered to choose from


@dataclass(frozen=True)
class Hand:
    """One document of a plate, with the instances of the form that were found on it."""

    document: Document
    instances: list[instances.Instance]

    @property
    def caption(self) -> str:
        """The writer, the shelfmark and folio or else the title, and the date, where known."""
        labels = self.document.metadata
        if "shelfmark" in labels and "folio" in labels:
            source = f"{labels['shelfmark']}, f. {labels['folio']}"
        else:
            source = self.document.title
        parts = (self.document.writer, source, labels.get("date"))
        return ", ".join(part for part in parts if part)


def hands_with(document: Document, box: Box, others: list[Document]) -> list[Hand]:
    """Find the form in `box` on its document and on the others.

    If `others` is empty, one page of each writer in the document's collection is searched.
    """
    others = others or _one_page_per_writer(document.collection)
    pages = list(dict.fromkeys([document, *others]))[:MAX_HANDS]
    matches = instances.find_instances(
        sheet_of(document), box, pages, _open_sheet, MAX_INSTANCES_PER_PAGE
    )
    return [Hand(page, page_instances) for page, page_instances in matches]


def content(title: str, cells: list[tuple[Document, Box, str]]) -> dict[str, Any]:
    """Gather what the plate's layout shows. Each cell is a document, a box on it and a caption."""
    if not 0 < len(cells) <= MAX_HANDS:
        raise InputError(f"Choose from 1 to {MAX_HANDS} forms for the plate.")
    pictures = [
        {
            "caption": caption,
            "svg": _crop_as_svg(document, box),
            "document": document.pk,
            "box": box,
        }
        for document, box, caption in cells
    ]
    credits = dict.fromkeys(document.metadata.get("attribution", "") for document, _, _ in cells)
    return {
        "title": title or "Plate",
        "pictures": pictures,
        "credit": " ".join([*credits, f"Made with {edition()}."]).strip(),
    }


def _one_page_per_writer(collection: Collection) -> list[Document]:
    """Choose each writer's first page, or the first pages if no page has a writer."""
    catalogue = catalogue_of(collection)
    writer_codes = catalogue.labels["writer"].codes
    if writer_codes.any():
        _, rows = np.unique(writer_codes, return_index=True)
    else:
        rows = np.arange(len(writer_codes))
    return documents_at(catalogue, rows[:MAX_HANDS].tolist())


def _open_sheet(document: Document) -> Sheet:
    return Sheet(originals.path_of(document.digest), document.page, document.box, document.prepared)


def _crop_as_svg(document: Document, box: Box) -> str:
    image = crop_to_box(originals.page_of(document, colour=True).image, box)
    size = f'width="{image.width}" height="{image.height}"'
    picture = f'<image href="{image_data_uri(image)}" {size}/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{picture}</svg>'
