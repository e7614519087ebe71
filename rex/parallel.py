"""Work on one page in each thread. Decoders and kernels release the GIL, so all cores are used."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

MAX_THREADS = 6  # Beyond this, threads wait for the GIL, and each still holds a page in memory.
THREADS = min(os.process_cpu_count() or 1, MAX_THREADS)
MAX_PENDING = 4 * THREADS  # items that are submitted before the oldest must be handed over


def in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Apply a function to items in a pool of threads, and yield the results in order.

    Items are taken lazily, so memory does not grow with their number. Unlike `Executor.map` with a
    `buffersize`, it hands over finished results without first waiting for the buffer to fill, which
    matters when the items arrive slowly.
    """
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(THREADS + 1)  # The extra one works while another waits for the disk.
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            while pending and (len(pending) >= MAX_PENDING or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
