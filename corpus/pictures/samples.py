"""The stretch of writing that stands for a document in a gallery."""

import hashlib

from PIL import Image

from corpus.documents import originals
from corpus.models import Document
from corpus.pictures.pyramid import encode_for_browser
from rex.boxes import WHOLE_PAGE, crop_to_box
from rex.site.data.storage import read_or_create

MAX_SIZE = (720, 480)  # px: a card of the gallery, on a dense screen
KEY_LENGTH = 16  # hexadecimal digits, which tell apart the samples of one file


def sample_of(document: Document) -> bytes:
    """Return the document's sample as a JPEG, which is kept on disk once it has been made."""
    box = tuple(document.sample) or WHOLE_PAGE
    recipe = repr((document.page, box, document.prepared.turn))
    key = hashlib.sha256(recipe.encode()).hexdigest()[:KEY_LENGTH]

    def make_jpeg() -> bytes:
        page = originals.page_of(document, colour=True)
        image = crop_to_box(page.image, box)
        image.thumbnail(MAX_SIZE, Image.Resampling.BICUBIC)
        jpeg, _ = encode_for_browser(image)
        return jpeg

    return read_or_create(originals.derived_name(document.digest, f"{key}.jpg"), make_jpeg)
