"""One page to a thread. Decoders and kernels release the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

MOST_THREADS = 6  # Beyond this, threads wait for the GIL, and each still holds a page in memory.
THREADS = min(os.process_cpu_count() or 1, MOST_THREADS)
AHEAD = 4 * THREADS  # items begun before the oldest is handed over


def in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `map`: in order, and lazy, so that memory does not grow with the number of items."""
    begun: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(THREADS + 1)  # One more, to work while another waits for the disk.
    try:
        for item in items:
            begun.append(pool.submit(function, item))
            while begun and (len(begun) >= AHEAD or begun[0].done()):
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
