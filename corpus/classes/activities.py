"""Start a class, open it to the network and end it, and take in its pages."""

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

TEXT = (
    "The quick ferry jumps the grey waves by the old zinc boxes. We packed five dozen jugs of "
    "water, and walked along the river until the evening."
)
OPEN_FOR = datetime.timedelta(hours=3)
MAX_STUDENTS = 400
MAX_PSEUDONYM_LENGTH = 30
LARGEST = (3000, 3000)  # px that a photograph is reduced to


@transaction.atomic
def start_class(name: str, text: str) -> Activity:
    collection = Collection(owner_id=default_owner_id())
    collections.give_name(collection, name)
    return Activity.objects.create(collection=collection, text=clean_text(text) or TEXT)


def set_open(activity: Activity, opened: bool) -> None:
    activity.open_until = timezone.now() + OPEN_FOR if opened else None
    activity.save(update_fields=["open_until"])
    GUEST_PORT.follow()


def links(request: HttpRequest, activity: Activity) -> list[str]:
    path = reverse("guest", args=[activity.token])
    return [own + path for own in GUEST_PORT.addresses()] or [
        request.build_absolute_uri(settings.URL + path)
    ]


def any_open() -> bool:
    return Activity.objects.open().exists()


def delete(activity: Activity) -> None:
    """A class goes with all of its pages. A quiz leaves its collection alone."""
    if activity.questions:
        activity.delete()
        traces.erase_after_commit()
    else:
        deleting.delete_collection(activity.collection)
    GUEST_PORT.follow()


def take_in(activity: Activity, pseudonym: str, photo: Path) -> Document:
    """Only the pixels are kept: no place, time, camera or file name.

    The same photo under the same name is the same student's, and gives them their page again.
    """
    name = " ".join(clean_text(pseudonym).split())
    if not 0 < len(name) <= MAX_PSEUDONYM_LENGTH or not name.isprintable():
        raise InputError(f"Make up a name of 1 to {MAX_PSEUDONYM_LENGTH} letters.")
    document = Document(
        collection=activity.collection, file=f"{name.replace('/', '∕')}.jpg", writer=name
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            if photo.stat().st_size > MAX_PHOTO_BYTES:
                raise InputError(f"it is larger than {MAX_PHOTO_BYTES >> 20} MiB")
            image = read_page(photo).image
            image.thumbnail(LARGEST)
            image.info.clear()
            image.save(bare := Path(folder, "bare.jpg"), quality=90)
            handprint = measurements.measure(document, read_page(bare))
        except InputError as cause:
            raise InputError(f"Rex cannot use that photo: {cause}. Please take another.") from cause
        with transaction.atomic():
            activity.collection.lock()
            document.digest = sha256_of(bare)
            same = activity.collection.documents.filter(writer=name, digest=document.digest)
            if sent_before := same.first():
                return sent_before
            _check_room(activity, name)
            originals.keep(bare, document.digest)
            originals.make_sure_of({document.digest: bare})
            document.save()
            activity.collection.touch([document.pk])
            measurements.keep_handprints([(document, handprint)])
    return document


def _check_room(activity: Activity, name: str) -> None:
    if not Activity.objects.open().filter(pk=activity.pk).exists():
        raise InputError("This class has ended.")
    taken = [
        own.casefold() for own in activity.collection.documents.values_list("writer", flat=True)
    ]
    if name.casefold() in taken:
        raise InputError(f"Someone in the class is called {name} already. Make up another name.")
    if len(taken) >= MAX_STUDENTS:
        raise InputError(f"A class holds {MAX_STUDENTS} pages at most.")
