"""S3, for an installation whose machines share no disk."""

from functools import cached_property
from typing import Any

from boto3.s3.transfer import TransferConfig
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):  # type: ignore[misc]
    """boto3 reads its keys and its endpoint from the usual AWS_ variables."""

    def __init__(self, **options: Any) -> None:
        alone = TransferConfig(use_threads=False)  # Pages already go one to a thread.
        super().__init__(max_memory_size=16 << 20, transfer_config=alone, **options)

    @cached_property
    def connection(self) -> Any:
        """One for all threads, each of which would spend 0.1 s on its own. The base class uses
        only its client, which is thread-safe, and its bucket, which it shares anyway."""
        return super().connection
