"""What is in the storage, whether that is a data folder or the tests' bucket."""

from django.conf import settings
from django.core.files.storage import default_storage


def stored_below(data, kind):
    """Return the names of the stored files in a top folder, such as "originals"."""
    if settings.BUCKET:
        return [stored.key for stored in default_storage.bucket.objects.filter(Prefix=f"{kind}/")]
    return [path.name for path in (data / kind).rglob("*") if path.is_file()]
