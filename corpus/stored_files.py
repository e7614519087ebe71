"""The originals of documents, for backups and for `rex doctor`."""

from corpus.documents import originals
from corpus.models import Document

FOLDER = "originals"


def listing() -> dict[str, str]:
    """Map each original's name in the storage to its collection and file name, for messages."""
    rows = Document.objects.values_list("digest", "collection__name", "file")
    return {
        originals.stored_name(digest): f"{collection}, {file}" for digest, collection, file in rows
    }
