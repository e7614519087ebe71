"""What is in the storage, whether that is a data folder or the tests' bucket."""

from django.conf import settings
from django.core.files.storage import default_storage


def stored_below(data, kind):
    """The names of its files."""
    if settings.BUCKET:
        return [own.key for own in default_storage.bucket.objects.filter(Prefix=f"{kind}/")]
    return [own.name for own in (data / kind).rglob("*") if own.is_file()]
