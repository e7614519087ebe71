"""The stretch of writing that stands for a document in a gallery."""

import hashlib

from PIL import Image

from corpus.documents import originals
from corpus.models import Document
from corpus.pictures.pyramid import encoded
from rex.boxes import WHOLE_PAGE, crop_to_box
from rex.site.data.storage import kept_bytes

LARGEST = (720, 480)  # px: a card of the gallery, on a dense screen


def sample_of(document: Document) -> bytes:
    """A JPEG, kept on disk once it has been made."""
    box = tuple(document.sample) or WHOLE_PAGE
    key = hashlib.sha256(repr((document.page, box, document.prepared.turn)).encode()).hexdigest()[
        :16
    ]

    def make() -> bytes:
        page = originals.page_of(document, colour=True)
        image = crop_to_box(page.image, box)
        image.thumbnail(LARGEST, Image.Resampling.BICUBIC)
        return encoded(image)[0]

    return kept_bytes(originals.derived_name(document.digest, f"{key}.jpg"), make)
