"""Start a class, open a class or a quiz to the network, take in students' pages, and end it."""

import datetime
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from corpus import collections
from corpus.documents import deleting, measurements, originals
from corpus.labels.label import clean_text
from corpus.models import Activity, Collection, Document
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.limits import MAX_PHOTO_BYTES
from rex.site.accounts.access import default_owner_id
from rex.site.data import traces
from rex.site.data.storage import sha256_of
from rex.site.serving.guests import GUEST_PORT

DEFAULT_TEXT = (
    "The quick ferry jumps the grey waves by the old zinc boxes. We packed five dozen jugs of "
    "water, and walked along the river until the evening."
)
OPEN_DURATION = datetime.timedelta(hours=3)
MAX_STUDENTS = 400
MAX_PSEUDONYM_LENGTH = 30
MAX_PHOTO_SIZE = (3000, 3000)  # px. A larger photograph is reduced to fit.
PHOTO_QUALITY = 90  # of the JPEG that is kept


@transaction.atomic
def start_class(name: str, text: str) -> Activity:
    """Make a closed class with a new collection. `text` is for the students to copy."""
    collection = Collection(owner_id=default_owner_id())
    collections.give_name(collection, name)
    return Activity.objects.create(collection=collection, text=clean_text(text) or DEFAULT_TEXT)


def set_open(activity: Activity, is_open: bool) -> None:
    """Open an activity to the holders of its link for `OPEN_DURATION`, or close it."""
    activity.open_until = timezone.now() + OPEN_DURATION if is_open else None
    activity.save(update_fields=["open_until"])
    GUEST_PORT.follow()


def links(request: HttpRequest, activity: Activity) -> list[str]:
    """Return a link for each address of the guests' port, or else one link on the site itself."""
    path = reverse("guest", args=[activity.token])
    if addresses := GUEST_PORT.addresses():
        return [address + path for address in addresses]
    return [request.build_absolute_uri(settings.URL + path)]


def any_open() -> bool:
    """Tell the server whether it should expect guests."""
    return Activity.objects.open().exists()


def delete(activity: Activity) -> None:
    """Delete a class with all of its pages, or a quiz without touching its collection."""
    if activity.questions:
        activity.delete()
        traces.erase_after_commit()
    else:
        deleting.delete_collection(activity.collection)
    GUEST_PORT.follow()


def add_photo(activity: Activity, pseudonym: str, photo: Path) -> Document:
    """Measure a student's photo, and add it to the class's collection.

    Only the pixels are kept: no place, time, camera or file name. The same photo under the same
    name is the same student's, and gives them their page again.
    """
    name = _clean_pseudonym(pseudonym)
    collection = activity.collection
    file_name = name.replace("/", "\N{DIVISION SLASH}") + ".jpg"
    document = Document(collection=collection, file=file_name, writer=name)
    with tempfile.TemporaryDirectory() as folder:
        stripped_photo = Path(folder, "bare.jpg")
        try:
            _copy_pixels(photo, stripped_photo)
            handprint = measurements.measure(document, read_page(stripped_photo))
        except InputError as cause:
            raise InputError(f"Rex cannot use that photo: {cause}. Please take another.") from cause
        with transaction.atomic():
            collection.lock()
            document.digest = sha256_of(stripped_photo)
            sent_before = collection.documents.filter(writer=name, digest=document.digest).first()
            if sent_before:
                return sent_before
            _check_can_join(activity, name)
            originals.keep(stripped_photo, document.digest)
            originals.restore_if_discarded({document.digest: stripped_photo})
            document.save()
            collection.touch([document.pk])
            measurements.keep_handprints([(document, handprint)])
    return document


def _clean_pseudonym(pseudonym: str) -> str:
    name = " ".join(clean_text(pseudonym).split())
    if not 0 < len(name) <= MAX_PSEUDONYM_LENGTH or not name.isprintable():
        raise InputError(f"Make up a name of 1 to {MAX_PSEUDONYM_LENGTH} letters.")
    return name


def _copy_pixels(photo: Path, destination: Path) -> None:
    """Save a copy of a photo without its metadata."""
    if photo.stat().st_size > MAX_PHOTO_BYTES:
        raise InputError(f"it is larger than {MAX_PHOTO_BYTES >> 20} MiB")
    image = read_page(photo).image
    image.thumbnail(MAX_PHOTO_SIZE)
    image.info.clear()
    image.save(destination, quality=PHOTO_QUALITY)


def _check_can_join(activity: Activity, name: str) -> None:
    """Raise `InputError` unless the class is still open, has room, and has nobody of that name."""
    if not Activity.objects.open().filter(pk=activity.pk).exists():
        raise InputError("This class has ended.")
    writers = activity.collection.documents.values_list("writer", flat=True)
    taken_names = [writer.casefold() for writer in writers]
    if name.casefold() in taken_names:
        raise InputError(f"Someone in the class is called {name} already. Make up another name.")
    if len(taken_names) >= MAX_STUDENTS:
        raise InputError(f"A class holds {MAX_STUDENTS} pages at most.")
