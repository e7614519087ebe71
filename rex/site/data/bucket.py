"""S3, for an installation whose machines share no disk."""

from functools import cached_property
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.exceptions import ClientError
from storages.backends.s3 import S3Storage

MAX_BYTES_IN_MEMORY = 16 << 20  # A larger download is buffered in a temporary file.


class BucketStorage(S3Storage):  # type: ignore[misc]
    """boto3 reads its keys and its endpoint from the usual AWS_ variables."""

    def __init__(self, **options: Any) -> None:
        unthreaded = TransferConfig(use_threads=False)  # Pages already go one to a thread.
        super().__init__(max_memory_size=MAX_BYTES_IN_MEMORY, transfer_config=unthreaded, **options)

    @cached_property
    def connection(self) -> Any:
        """One connection for all threads, each of which would spend 0.1 s on making one.

        The base class uses only its client, which is thread-safe, and its bucket, which it shares
        anyway.
        """
        return super().connection

    def check(self) -> None:
        """Raise unless the bucket exists. Asking for a file gets 404 whether it does or not."""
        self.connection.meta.client.head_bucket(Bucket=self.bucket_name)

    def walk(self, folder: str) -> list[str]:
        """Return the names of all files below a folder, at any depth."""
        return [stored.key for stored in self.bucket.objects.filter(Prefix=f"{folder}/")]

    def delete_below(self, folder: str) -> None:
        """Delete all files below a folder, and raise if any stays.

        S3 answers 200 to DeleteObjects, and lists within that answer the keys that it has kept.
        """
        for answer in self.bucket.objects.filter(Prefix=f"{folder}/").delete():
            if refusals := answer.get("Errors"):
                raise ClientError({"Error": refusals[0]}, "DeleteObjects")
