"""Start a class, open it to the network and end it, and take in its pages."""

import datetime
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from corpus import collections, deleting, measurements, originals
from corpus.labels.label import clean_text
from corpus.models import Collection, Document, Gathering
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.limits import MOST_PHOTO_BYTES
from rex.site import traces
from rex.site.access import new_owner
from rex.site.guests import DOOR
from rex.site.storage import sha256_of

TEXT = (
    "The quick ferry jumps the grey waves by the old zinc boxes. We packed five dozen jugs of "
    "water, and walked along the river until the evening."
)
OPEN_FOR = datetime.timedelta(hours=3)
MOST_STUDENTS = 400
LONGEST_PSEUDONYM = 30
LARGEST = (3000, 3000)  # px that a photograph is reduced to


@transaction.atomic
def start_class(name: str, text: str) -> Gathering:
    collection = Collection(owner_id=new_owner())
    collections.give_name(collection, name)
    return Gathering.objects.create(collection=collection, text=clean_text(text) or TEXT)


def set_open(gathering: Gathering, opened: bool) -> None:
    gathering.open_until = timezone.now() + OPEN_FOR if opened else None
    gathering.save(update_fields=["open_until"])
    DOOR.follow()


def links(request: HttpRequest, gathering: Gathering) -> list[str]:
    path = reverse("guest", args=[gathering.token])
    return [own + path for own in DOOR.addresses()] or [
        request.build_absolute_uri(settings.URL + path)
    ]


def any_open() -> bool:
    return Gathering.objects.open().exists()


def delete(gathering: Gathering) -> None:
    """A class goes with all of its pages. A quiz leaves its collection alone."""
    if gathering.questions:
        gathering.delete()
        traces.erase_after_commit()
    else:
        deleting.delete_collection(gathering.collection)
    DOOR.follow()


def take_in(gathering: Gathering, pseudonym: str, photo: Path) -> Document:
    """Only the pixels are kept: no place, time, camera or file name.

    The same photo under the same name is the same student's, and gives them their page again.
    """
    name = " ".join(clean_text(pseudonym).split())
    if not 0 < len(name) <= LONGEST_PSEUDONYM or not name.isprintable():
        raise InputError(f"Make up a name of 1 to {LONGEST_PSEUDONYM} letters.")
    document = Document(
        collection=gathering.collection, file=f"{name.replace('/', '∕')}.jpg", writer=name
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            if photo.stat().st_size > MOST_PHOTO_BYTES:
                raise InputError(f"it is larger than {MOST_PHOTO_BYTES >> 20} MiB")
            image = read_page(photo).image
            image.thumbnail(LARGEST)
            image.info.clear()
            image.save(bare := Path(folder, "bare.jpg"), quality=90)
            handprint = measurements.measure(document, read_page(bare))
        except InputError as cause:
            raise InputError(f"Rex cannot use that photo: {cause}. Please take another.") from cause
        with transaction.atomic():
            gathering.collection.lock()
            document.digest = sha256_of(bare)
            same = gathering.collection.documents.filter(writer=name, digest=document.digest)
            if sent_before := same.first():
                return sent_before
            _check_room(gathering, name)
            originals.keep(bare, document.digest)
            originals.make_sure_of({document.digest: bare})
            document.save()
            gathering.collection.touch([document.pk])
            measurements.keep_handprints([(document, handprint)])
    return document


def _check_room(gathering: Gathering, name: str) -> None:
    if not Gathering.objects.open().filter(pk=gathering.pk).exists():
        raise InputError("This class has ended.")
    taken = [
        own.casefold() for own in gathering.collection.documents.values_list("writer", flat=True)
    ]
    if name.casefold() in taken:
        raise InputError(f"Someone in the class is called {name} already. Make up another name.")
    if len(taken) >= MOST_STUDENTS:
        raise InputError(f"A class holds {MOST_STUDENTS} pages at most.")
